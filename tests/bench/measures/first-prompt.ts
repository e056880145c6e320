// From sending a prompt to a real agent that is not running until it is written to the agent's
// input: after 5 s of typing, beside the same without typing, which is the agent's whole start.
import assert from 'node:assert/strict'
import { watch } from 'node:fs'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { PRESETS } from '../../../runner/agents/presets.ts'
import { listProcesses } from '../../../runner/system/processes/process-table.ts'
import { startTopic } from '../../../shared/features/start/client.ts'
import { deferred } from '../../../shared/support/deferred.ts'
import { prepareRealAgent, RECIPES, type RealAgentName } from '../../support/real-agents/index.ts'
import { install } from '../../support/real-agents/install.ts'
import { startStack } from '../../support/stack.ts'
import { openTopic } from '../../support/topics.ts'
import { atMost, type Figure, type Measure, spread } from '../figures.ts'

const TYPING_MS = 5000
const AGENTS = (process.env.BENCH_AGENTS?.split(',') ?? Object.keys(RECIPES)) as RealAgentName[]

export async function installPeer() {
  for (const name of AGENTS) await install(name, RECIPES[name])
}

export const measure: Measure = async (progress) => {
  const figures: Figure[] = []
  for (const name of AGENTS) {
    progress(name)
    figures.push(...(await measureAgent(name)))
  }
  return figures
}

async function measureAgent(agent: RealAgentName): Promise<Figure[]> {
  const { env, model, stop } = await prepareRealAgent(agent)
  const input = await tapInput(agent, env)
  const stack = await startStack({ env, settings: { agentIdleSeconds: 1 } })
  try {
    const client = await stack.client()
    const runner = await client.until(() => client.runners.value.find(({ online }) => online)?.id)
    const dir = join(stack.root, 'shop')
    await mkdir(dir)

    async function create(place: { dir?: string }) {
      const { info, sent } = await startTopic(client, { agent, ...place, prompt: 'Hello' })
      return { topic: await openTopic(client, info), sent }
    }

    /** Also waits until the turn has ended and the agent has stopped for being idle. */
    async function timeToAgent(send: () => ReturnType<typeof create>) {
      model.reply({ text: 'Done.' })
      const reached = input.nextPrompt()
      const sentAt = performance.now()
      const { topic, sent } = await send()
      const end = await topic.turnEnd(sent.id)
      assert.equal(end.reason, 'done', end.detail)
      const isAgent = ({ environment }) => environment.includes(`PWD=${stack.root}`)
      while ((await listProcesses()).some(isAgent)) await sleep(200)
      return { topic, ms: (await reached) - sentAt }
    }

    // An agent's very first start also sets up its home.
    const { topic } = await timeToAgent(() => create({ dir }))
    const cases = {
      'a stopped topic': [
        { topic: topic.id },
        async () => ({ topic, sent: topic.prompt('Again') }),
      ],
      'a new topic in a folder': [{ agent, dir }, () => create({ dir })],
      'a new topic with a new folder': [{ agent }, () => create({})],
    } as const
    const figures: Figure[] = []
    for (const [name, [target, send]] of Object.entries(cases)) {
      const whole = await timeToAgent(send)
      client.typing(runner, target)
      await sleep(TYPING_MS)
      const typed = await timeToAgent(send)
      figures.push({
        measure: `First prompt → ${agent}, ${name}`,
        unit: 'ms',
        ours: spread([typed.ms]),
        others: { 'without typing': spread([whole.ms]) },
        target: atMost(typed.ms / whole.ms, 0.25, '× the whole start'),
      })
    }
    return figures
  } finally {
    input.close()
    await stack.stop()
    await stop()
  }
}

/** Puts a script ahead of the agent's program on the PATH, which copies its input to a file. */
async function tapInput(agent: RealAgentName, env) {
  const [program] = PRESETS.find(({ name }) => name === agent).command
  const real = join(await install(agent, RECIPES[agent]), program)
  const [folder, log] = [join(env.HOME, 'tap'), join(env.HOME, 'input.jsonl')]
  await mkdir(folder)
  await writeFile(log, '')
  const script = `#!/bin/sh\ntee -a "${log}" | "${real}" "$@"\n`
  await writeFile(join(folder, program), script, { mode: 0o755 })
  env.PATH = folder + delimiter + env.PATH
  let seen = 0
  let next = deferred<number>()
  const watcher = watch(log, async () => {
    const at = performance.now()
    const prompts = (await readFile(log, 'utf8')).split('"session/prompt"').length - 1
    if (prompts > seen) next.resolve(at)
    seen = Math.max(seen, prompts)
  })
  return {
    nextPrompt() {
      next = deferred()
      return next.promise
    },
    close: () => watcher.close(),
  }
}
