import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { script } from '../support/scripted-agent.ts'
import { newTopic, runTurn, textsOf } from '../support/topics.ts'
import { ownStack } from './support.ts'

function copyOfHome(stack) {
  const copy = join(stack.dir, 'copy')
  cpSync(stack.home, copy, { recursive: true, filter: (path) => !/locks|\.sock$/.test(path) })
  return copy
}

test('of four runners started together one runs, and it keeps its home while frozen', async () => {
  const stack = await ownStack({ runner: false })
  const start = () => stack.spawn(['runner', '--root', stack.root, '--json'])
  const rivals = [start(), start(), start(), start()]
  await Promise.allSettled(rivals.map((rival) => rival.printed('connected')))
  const winners = rivals.filter(({ stdout }) => stdout.includes('connected'))
  expect(winners).toHaveLength(1)
  const [winner] = winners
  const refusal = { code: 1, stderr: expect.stringContaining('A runner is already running') }
  for (const rival of rivals) {
    if (rival !== winner) expect(await rival.result()).toMatchObject(refusal)
  }

  winner.child.kill('SIGSTOP')
  const late = await start().result()
  winner.child.kill('SIGCONT')
  expect(late).toMatchObject(refusal)
  expect(late.stderr).toContain(`process ${winner.child.pid}`)
  const { topic } = await newTopic(await stack.client())
  expect((await runTurn(topic, 'hello')).reason).toBe('done')
})

test.each(['a copy of the home', 'a home whose locks were deleted'])(
  'a runner on %s takes over mid-turn, and no prompt runs twice',
  async (where) => {
    const stack = await ownStack()
    const { topic, dir } = await newTopic(await stack.client())
    const first = topic.prompt(
      script([{ append: 'runs', text: '1' }, { ask: 'Q' }, { waitFor: 'never' }]),
    )
    await topic.until(() => topic.head.value.approvals?.length)
    const second = topic.prompt(script([{ append: 'runs', text: '2' }]))
    await second.accepted

    const home = where.includes('copy') ? copyOfHome(stack) : stack.home
    if (home === stack.home) rmSync(join(home, 'locks'), { recursive: true })
    const newer = stack.spawn(['runner', '--home', home, '--json'])
    expect(await stack.runner.process.result()).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('A newer runner'),
    })
    expect((await topic.turnEnd(first.id)).reason).toBe('interrupted')
    expect((await topic.turnEnd(second.id)).reason).toBe('done')
    expect(readFileSync(join(dir, 'runs'), 'utf8')).toBe('12')
    expect(textsOf(topic, 'turnEnd')).toHaveLength(2)

    await newer.kill('SIGKILL')
    await stack.spawn(['runner', '--home', home, '--json']).printed('connected')
    expect((await runTurn(topic, 'after')).reason).toBe('done')
  },
)

test('a copy of the home from the middle of a turn does not end that turn again', async () => {
  const stack = await ownStack()
  const { topic, dir } = await newTopic(await stack.client())
  const first = topic.prompt(script([{ waitFor: 'go' }]))
  await first.settled
  const home = copyOfHome(stack)
  writeFileSync(join(dir, 'go'), '')
  await topic.turnEnd(first.id)
  await stack.runner.stop()

  await stack.spawn(['runner', '--home', home, '--json']).printed('connected')
  await runTurn(topic, 'after')
  const ends = topic.items.value.filter(({ kind }) => kind === 'turnEnd')
  expect(ends).toMatchObject([{ reason: 'done' }, { reason: 'done' }])
})

test('a runner that wakes to find its home taken leaves the journals alone', async () => {
  const stack = await ownStack()
  const { topic } = await newTopic(await stack.client())
  const first = topic.prompt(
    script([
      { repeat: 1e6, steps: [{ tool: { status: 'completed' } }, { stream: ['.'], everyMs: 5 }] },
    ]),
  )
  await topic.until(() => topic.items.value.length > 10)
  const older = stack.runner.process
  older.child.kill('SIGSTOP')
  onTestFinished(() => void older.child.kill('SIGCONT'))
  rmSync(join(stack.home, 'locks'), { recursive: true })
  await stack.runner.start()
  expect((await topic.turnEnd(first.id)).reason).toBe('interrupted')
  await runTurn(topic, 'meanwhile')

  const journal = join(stack.home, 'runner', 'journal', `${topic.id}.jsonl`)
  const before = readFileSync(journal, 'utf8')
  older.child.kill('SIGCONT')
  expect(await older.result()).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('A newer runner'),
  })
  expect(readFileSync(journal, 'utf8').startsWith(before)).toBe(true)
  await stack.runner.restart()
  expect((await runTurn(topic, 'after')).reason).toBe('done')
})
