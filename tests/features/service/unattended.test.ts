import { existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import type { CliProcess } from '../../support/processes.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { newTopic, openApprovals, runTurn } from '../../support/topics.ts'
import { standIn } from './stand-ins.ts'

const TITLE = '--MARKER $(id)'
const QUESTION = 'MARKER \x1b[2J<b>&\\n'

describe.runIf(process.platform === 'linux')('under `service run`', () => {
  let stack: Stack
  let service: CliProcess
  let notices: () => string[][]
  const isAwake = () => existsSync(join(stack.dir, 'awake'))

  beforeAll(async () => {
    stack = await startStack({ relay: false, codingAgents: [scripted] })
    notices = standIn(stack, 'notify-send')
    standIn(stack, 'systemd-inhibit', 'shift 3; touch "$HOME/awake"; "$@"; rm "$HOME/awake"')
    service = stack.spawn(['service', 'run', '--port', '0', '--root', stack.root, '--json'])
    await service.printed('\n')
  })
  afterAll(() => stack?.stop())

  test('watch tells of a turn, as exact JSON and as harmless text', async () => {
    const client = await stack.client()
    const { topic, info } = await newTopic(client, TITLE)
    const other = await newTopic(client, 'Other')
    expect(isAwake()).toBe(false)
    const turn = runTurn(topic, script([{ ask: QUESTION }, { error: 'MARKER' }]))
    await openApprovals(topic)
    await expect.poll(isAwake).toBe(true)

    const json = stack.spawn(['watch', info.id, '--json'])
    const text = stack.spawn(['watch', '--bell', '--notify'])
    await Promise.all([json.printed('approvalOpened'), text.printed('Needs you')])
    await runTurn(other.topic, 'MARKER')
    await stack.cli('answer', info.id, 'allow')
    await turn
    await Promise.all([json.printed('turnEnded'), text.printed('Turn failed')])

    expect(json.json).toMatchObject([
      { type: 'approvalOpened', topic: info.id, title: TITLE, text: QUESTION, attention: true },
      { type: 'approvalClosed', attention: false },
      { type: 'turnEnded', reason: 'failed', attention: true },
    ])
    expect(text.stdout).toContain('Other  Turn ended')
    expect(text.stdout).not.toContain('\x1b')
    await expect.poll(() => text.stderr.split('\x07').length - 1).toBe(3)
    await expect.poll(notices).toHaveLength(3)
    expect(notices()).toContainEqual([
      '--app-name=Pharo Relay',
      '--',
      TITLE,
      'Needs you: MARKER ␛[2J&lt;b&gt;&amp;\\\\n',
    ])
    expect([await json.kill('SIGINT'), await text.kill('SIGINT')]).toEqual([0, 0])
  })

  test('the log is private, and has the turns without their content or any path', async () => {
    expect((await stack.cli('service', 'run')).code).toBe(1)
    const file = join(stack.home, 'logs', 'runner.log')
    const log = readFileSync(file, 'utf8')
    expect(log).toMatch(/"turnStarted".*"turnEnded".*"reason":"failed"/s)
    expect(log).toContain('is already running')
    expect(log).not.toMatch(/MARKER|\//)
    expect(statSync(file).mode & 0o777).toBe(0o600)
  })

  test('a killed runner lets the computer sleep', async () => {
    const { topic } = await newTopic(await stack.client())
    topic.prompt(script([{ ask: 'Wait' }]))
    await openApprovals(topic)
    await expect.poll(isAwake).toBe(true)
    await service.kill('SIGKILL')
    await expect.poll(isAwake).toBe(false)
  })
})
