// Checks what the presets claim of agents that are started while a prompt is typed.
import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { PRESETS } from '../../runner/agents/presets.ts'
import { BRIDGE_ENV } from '../../runner/features/mcp/names.ts'
import { controlNow } from '../../shared/client/control-now.ts'
import { optionFor } from '../../shared/transcript/answers.ts'
import { newTopic, openApprovals, runTurn } from '../support/topics.ts'
import { startRig } from './rig.ts'

const claiming = (field: string) => PRESETS.filter((each) => each[field]).map(({ name }) => name)

async function rigFor(name) {
  const rig = await startRig(name)
  onTestFinished(() => rig.stop())
  return rig
}

test.each(claiming('savesAtFirstPrompt'))(
  '%s stores no session without a prompt',
  async (agent) => {
    const { client, topic, dir, agentProcesses } = await rigFor(agent)
    client.typing(topic.runner, { topic: topic.id })
    await expect.poll(agentProcesses).not.toEqual([])
    // This waits until the session is open.
    await controlNow(client, topic, 'connect', {})
    expect(await client.query(topic.runner, 'sessions', { agent, dir })).toEqual([])
  },
)

test.each(claiming('savesAtFirstPrompt'))(
  '%s uses the tools that it was given before its topic was made',
  async (agent) => {
    const { client, stack, model, tools, processes, topic: other } = await rigFor(agent)
    const dir = join(stack.root, 'shop')
    mkdirSync(dir)
    const bridges = async () =>
      (await processes())
        .filter(({ environment }) => environment.includes(`${BRIDGE_ENV.secret}=`))
        .map(({ pid }) => pid)
    client.typing(other.runner, { agent, dir })
    await expect.poll(bridges).not.toEqual([])
    const early = await bridges()
    const { topic } = await newTopic(client, 'Later', { agent, dir })
    const tool = tools.mcp('pharo', 'pharo_read_class', { className: 'Bin' })
    model.reply({ tool }, { text: 'Read.' })
    expect(await runTurn(topic, 'Read it')).toMatchObject({ reason: 'done' })
    expect(model.requests.at(-1)).toContain('7331')
    expect(await bridges()).toEqual(expect.arrayContaining(early))
  },
)

test.each(claiming('startsAnywhere'))(
  '%s works in a folder made after its start',
  async (agent) => {
    const { client, stack, model, tools, processes, topic: other } = await rigFor(agent)
    const inRoot = async () =>
      (await processes()).filter(({ environment }) => environment.includes(`PWD=${stack.root}\0`))
    client.typing(other.runner, { agent })
    await expect.poll(inRoot).not.toEqual([])
    const { topic, dir } = await newTopic(client, 'Later', { agent })
    model.reply({ tool: tools.shell('pwd > where.txt') }, { text: 'Done' })
    const { id } = topic.prompt('Where are you?')
    const [approval] = await openApprovals(topic)
    topic.answer(approval.id, optionFor(approval, 'allow').id)
    expect(await topic.turnEnd(id)).toMatchObject({ reason: 'done' })
    expect(readFileSync(join(dir, 'where.txt'), 'utf8').trim()).toBe(dir)
    // It has read the folder's guide, and it is the process that was started early.
    const [, heading] = /^#+ (.+)/m.exec(readFileSync(join(dir, 'AGENTS.md'), 'utf8'))
    expect(model.requests[0]).toContain(heading)
    expect(await inRoot()).not.toEqual([])
  },
)
