// `backup` from a relay that has just started, and `restore` to an empty one, beside release 0.1.0.
// That release makes the topics, and both restore its backup.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { BIN } from '../../support/processes.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { buildRelease } from '../contenders/release.ts'
import { atLeast, type Measure, spread } from '../figures.ts'
import { timed } from '../relay/timed.ts'

const TOPICS = Number(process.env.BENCH_TOPICS ?? 2000)
const MADE_AT_ONCE = 8
const machine = {
  codingAgents: [scripted],
  env: { PHARO_RELAY_PASSPHRASE: 'a long passphrase' },
  relay: false,
}

export const measure: Measure = async (progress) => {
  const stack = await startStack(machine)
  try {
    progress('building 0.1.0')
    const released = await buildRelease(join(stack.dir, 'release'))
    progress(`making ${TOPICS} topics`)
    await makeTopics(stack, released)
    const place = (version: string, name: string) => join(stack.dir, `${version}.${name}`)
    const times = { Backup: [] as number[], Restore: [] as number[] }
    // The release goes first, since it cannot open tables that have been migrated.
    for (const [version, bin] of Object.entries({ '0.1.0': released, ours: BIN })) {
      progress(`backing up and restoring with ${version}`)
      const backup = () => timeCopy(stack, bin, ['backup', place(version, 'backup')])
      times.Backup.push(await whileRunning(stack, bin, SERVE, backup))
      const into = ['--home', place(version, 'home'), '--port', '0']
      times.Restore.push(await timeCopy(stack, bin, ['restore', place('0.1.0', 'backup'), ...into]))
    }
    return Object.entries(times).map(([name, [before, now]]) => ({
      measure: `${name} of ${TOPICS.toLocaleString('en')} new topics`,
      unit: 'ms',
      ours: spread([now]),
      others: { '0.1.0': spread([before]) },
      target: atLeast(before / now, 4, '× as fast as 0.1.0'),
    }))
  } finally {
    await stack.stop()
  }
}

const SERVE = ['serve', '--port', '0']

function makeTopics(stack: Stack, bin: string) {
  return whileRunning(stack, bin, ['up', '--port', '0', '--root', stack.root], async () => {
    const client = await stack.client()
    await client.until(() => client.runners.value.some(({ online }) => online))
    let made = 0
    const makers = Array.from({ length: MADE_AT_ONCE }, async () => {
      while (made < TOPICS) {
        await client.createTopic({ title: `Topic ${++made}`, agent: scripted.name })
      }
    })
    await Promise.all(makers).finally(() => client.close())
  })
}

function spawn(stack: Stack, bin: string, args: string[]) {
  return stack.spawn([...args, '--json'], {}, ([node, , ...rest]) => [node, bin, ...rest])
}

async function whileRunning<T>(stack: Stack, bin: string, args: string[], work: () => Promise<T>) {
  const command = spawn(stack, bin, args)
  await command.printed('\n')
  return work().finally(() => command.kill('SIGTERM'))
}

function timeCopy(stack: Stack, bin: string, args: string[]) {
  return timed(async () => {
    const { json, stderr } = await spawn(stack, bin, args).result()
    assert.equal(json[0]?.topics, TOPICS, stderr)
  })
}
