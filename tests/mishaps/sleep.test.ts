import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { goalEnd, setGoal } from '../../shared/features/goals/client.ts'
import { script } from '../support/scripted-agent.ts'
import { newTopic, openApprovals, runTurn, textsOf } from '../support/topics.ts'
import { ownStack } from './support.ts'

/** Debian's libfaketime. It moves the clock of timers too, which is the worse kind of sleep. */
const FAKETIME = (existsSync('/usr/lib') ? readdirSync('/usr/lib') : [])
  .map((folder) => join('/usr/lib', folder, 'faketime', 'libfaketimeMT.so.1'))
  .find((path) => existsSync(path))

function family(pid: number): number[] {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? []
  return [pid, ...children.map(Number).flatMap(family)]
}

test.runIf(FAKETIME)('a laptop that slept for a day goes on where it stopped', async () => {
  const slow = `fs.writeFileSync('checking', ''); setInterval(() => fs.existsSync('go') && process.exit(), 20)`
  const settings = { goalChecks: { slow: [process.execPath, '-e', slow] } }
  const stack = await ownStack({ runner: false, settings })
  const offset = join(stack.dir, 'offset')
  writeFileSync(offset, '+0')
  const env = { LD_PRELOAD: FAKETIME, FAKETIME_TIMESTAMP_FILE: offset, FAKETIME_NO_CACHE: '1' }
  // workerd hangs under libfaketime, so the relay keeps the true time, as a deployed one does.
  const laptop = stack.spawn(['runner', '--root', stack.root, '--json'], env)
  await laptop.printed('connected')
  const client = await stack.client()
  const [asking, working, idle, pursuing] = await Promise.all(
    ['Asking', 'Working', 'Idle', 'Pursuing'].map((title) => newTopic(client, title)),
  )
  const asked = asking.topic.prompt(script([{ ask: 'Q' }]))
  const underWay = working.topic.prompt(script([{ waitFor: 'go' }, { say: 'done' }]))
  const [approval] = await openApprovals(asking.topic)
  await runTurn(idle.topic, script([{ pid: 'before' }]))
  const claim = script([{ write: `result-${pursuing.info.id}.md`, text: 'Done' }])
  const goal = goalEnd(pursuing.topic, setGoal(pursuing.topic, claim, { command: 'slow' }))
  await expect.poll(() => existsSync(join(pursuing.dir, 'checking'))).toBe(true)

  const sleepers = family(laptop.child.pid)
  for (const pid of sleepers) process.kill(pid, 'SIGSTOP')
  const sentMeanwhile = idle.topic.prompt(script([{ pid: 'after' }]))
  await sentMeanwhile.accepted
  writeFileSync(offset, '+1d')
  for (const pid of sleepers) process.kill(pid, 'SIGCONT')

  const end = await idle.topic.turnEnd(sentMeanwhile.id)
  expect(end.at - Date.now()).toBeGreaterThan(23 * 3_600_000)
  expect(readFileSync(join(idle.dir, 'after'))).toEqual(readFileSync(join(idle.dir, 'before')))
  await asking.topic.answer(approval.id, 'allow').settled
  await asking.topic.turnEnd(asked.id)
  expect(textsOf(asking.topic, 'agent')).toEqual(['Q: allow\n'])
  writeFileSync(join(working.dir, 'go'), '')
  expect((await working.topic.turnEnd(underWay.id)).reason).toBe('done')
  writeFileSync(join(pursuing.dir, 'go'), '')
  expect(await goal).toEqual({ outcome: 'achieved', result: 'Done' })
  expect(textsOf(pursuing.topic, 'human')).toHaveLength(1)
  await client.until(() => client.isRunnerOnline(idle.topic.runner))
})
