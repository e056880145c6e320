import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { hasScript, inTerminal, scratchStack } from './support.ts'

let stack: Stack
beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted] })
})
afterAll(() => stack.stop())

async function planFile(name: string, steps: unknown[], rest = {}) {
  const path = join(stack.dir, `${name}.json`)
  await writeFile(path, JSON.stringify({ agent: 'scripted', steps, ...rest }, null, 1))
  return path
}

const saying = (title: string, say: string) => ({ title, prompt: script([{ say }]) })

test('a run prints its id and its result, and its shelved topics stay readable', async () => {
  const file = await planFile('pair', [{ para: [saying('Left', 'one'), saying('Right', 'two')] }])
  const ran = await stack.cli('run', file, '--json')
  const { run } = ran.json[0]
  const result = expect.stringMatching(/^=== Left ===\s+one\s+=== Right ===\s+two$/)
  expect(ran).toMatchObject({ code: 0, json: [{ run }, { run, result }] })
  expect(ran.stderr).toContain('without asking')

  const [shown, listed, topics] = await Promise.all([
    stack.cli('run', 'show', 'pair', '--json'),
    stack.cli('run', 'list', '--json'),
    stack.cli('topic', 'list', '--json'),
  ])
  expect(shown.json).toMatchObject([{ run, state: 'done', result }])
  expect(listed.json).toMatchObject([{ run, name: 'pair', done: 2, total: 2 }])
  expect(topics.json).toEqual([])

  const { topic } = shown.json[0].nodes.at(-1)
  const [log, card] = await Promise.all([
    stack.cli('log', topic, '--json'),
    stack.cli('topic', 'show', topic, '--json'),
  ])
  expect(card.json).toMatchObject([{ title: 'Right' }])
  expect(log.json).toContainEqual(expect.objectContaining({ kind: 'agent', text: 'two' }))
})

test('a failure names its topic, and a resume with more time repeats nothing', async () => {
  const gate = join(stack.dir, 'slow-gate')
  const slow = { title: 'Slow', prompt: script([{ waitFor: gate }, { say: 'at last' }]) }
  const file = await planFile('slow', [saying('Quick', 'hi'), { ...slow, timeoutSeconds: 0.2 }])
  const failed = await stack.cli('run', file)
  expect(failed).toMatchObject({ code: 1, stdout: '' })
  expect(failed.stderr).toMatch(/error: .*Slow[\s\S]*run --resume/)
  const quick = /done: Quick.*/.exec(failed.stderr)?.[0] ?? 'no line for Quick'

  await writeFile(gate, '')
  const resumed = await stack.cli('run', '--resume', 'slow', '--timeout', '60')
  expect(resumed).toMatchObject({ code: 0, stdout: 'at last\n' })
  expect(resumed.stderr).toContain(quick)
})

test('Ctrl-C leaves a run going, until it is cancelled', async () => {
  const file = await planFile('stuck', [{ title: 'Stuck', prompt: script([{ ask: 'Go on' }]) }], {
    approvals: 'ask',
  })
  const running = stack.spawn(['run', file])
  await expect.poll(() => running.stderr).toContain('Stuck asks: Go on')
  running.child.kill('SIGINT')
  expect(await running.result()).toMatchObject({
    code: 130,
    stderr: expect.stringContaining('pharo-relay run cancel'),
  })
  expect((await stack.cli('run', 'cancel', 'stuck', '--json')).json).toMatchObject([
    { state: 'cancelled' },
  ])
})

test('deleting a run that is going stops its topic, which stays in the list', async () => {
  const steps = [{ title: 'Doomed', prompt: script([{ ask: 'Go on' }]) }]
  const running = stack.spawn(['run', await planFile('doomed', steps, { approvals: 'ask' })])
  await expect.poll(() => running.stderr).toContain('Doomed asks: Go on')
  expect((await stack.cli('run', 'delete', 'doomed', '--json')).json).toMatchObject([
    { deleted: true },
  ])
  expect(await running.result()).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('deleted'),
  })
  await expect
    .poll(async () => (await stack.cli('topic', 'list', '--json')).json)
    .toMatchObject([{ title: 'Doomed', status: 'endTurn', approvals: [] }])
})

describe.runIf(hasScript)('on a terminal', () => {
  test('a run shows its tree, and asks approvals', async () => {
    const asking = { title: 'Asker', prompt: script([{ ask: 'Delete it' }, { say: '\u001b[2J' }]) }
    const file = await planFile('asking', [asking], { approvals: 'ask' })
    const running = stack.spawn(['run', file], { TERM: 'xterm', FORCE_COLOR: '0' }, inTerminal)
    await running.printed('Number, yes or no')
    running.child.stdin.write('sure?\r')
    await running.printed('not taken as an answer')
    running.child.stdin.write('yes, go ahead\r')
    const { code, stdout } = await running.result()
    expect(code).toBe(0)
    expect(stdout).toMatch(/0 of 1 done[\s\S]*└─ ✓ Asker[\s\S]*Delete it: allow/)
    expect(stdout).not.toContain('connection was closed')
    expect(stdout).not.toContain('\u001b[2J')
  })
})

test('an unknown agent is reported with its line, with or without a runner', async () => {
  const file = join(stack.dir, 'typo.yaml')
  await writeFile(file, 'steps:\n  - title: A\n    agent: cluade\n')
  const alone = await scratchStack()
  const refusals = [stack.cli('run', file), alone.cli('run', '--check', file)]
  for (const refusal of await Promise.all(refusals)) {
    expect(refusal).toMatchObject({ code: 1, stdout: '' })
    expect(refusal.stderr).toMatch(/typo\.yaml, line 3: .*cluade/)
  }
})

test('--check prints the plan', async () => {
  const steps = [{ name: 'both', para: [{ title: 'A' }, { title: 'B' }] }, { title: 'Judge' }]
  const { stdout } = await stack.cli('run', '--check', await planFile('plan', steps))
  expect(stdout.split('\n')).toEqual([
    '○ plan',
    '├─ ○ both  in parallel',
    '│  ├─ ○ A  scripted',
    '│  └─ ○ B  scripted',
    '└─ ○ Judge  scripted',
    '',
  ])
})
