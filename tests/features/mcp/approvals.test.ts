import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { testOutcome } from '../../../runner/features/mcp/tools/outcomes.ts'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { optionFor } from '../../../shared/transcript/answers.ts'
import { type Pharo, startPharo } from '../../support/pharo/index.ts'
import { type Step, script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { newTopic, openApprovals, runTurn, textsOf } from '../../support/topics.ts'
import { counterPackage } from './support.ts'

let pharo: Pharo
let stack: Stack
let client: RelayClient

beforeAll(async () => {
  pharo = await startPharo({ packages: { Demo: counterPackage('Demo', 'Counter') } })
  stack = await startStack({ pharo, codingAgents: [scripted] })
  client = await stack.client()
})

afterAll(async () => {
  await stack?.stop()
  await pharo?.stop()
})

const DEMO = { packageName: 'Demo' }
const READ = 'mcp__pharo__pharo_read_class'

/** A call as Claude Code reports it. */
function call(tool: string, rawInput: object = DEMO, toolCallId = tool) {
  const toolName = `mcp__pharo__${tool}`
  return { toolCallId, title: toolName, rawInput, _meta: { claudeCode: { toolName } } }
}

const rowsOf = (topic: TopicClient) => topic.items.value.filter((item) => item.kind === 'tool')
const approvalsOf = (topic: TopicClient) =>
  topic.items.value.filter((item) => item.kind === 'approval')

/** Runs a turn in which a question that is put to the user is denied at once. */
async function answersTo(steps: Step[], changes = {}) {
  const { topic } = await newTopic(client)
  await topic.control('changeTopicSettings', {
    changes: { aiPermissionWaitTimeoutSeconds: 0, ...changes },
  })
  await runTurn(topic, script(steps))
  return textsOf(topic, 'agent').join('').match(/\w+$/gm)
}

test('reading is allowed unasked, however the agent names the tool', async () => {
  const mcp = { server_name: 'smalltalk-interop', tool_name: 'list_packages' }
  const rawInput = { server: 'pharo', tool: 'pharo_check_run', arguments: {} }
  const answers = await answersTo([
    { ask: call('pharo_validate_tonel') },
    { ask: { title: 'qwen', _meta: { toolName: READ } } },
    { ask: { title: 'gemini', _meta: { 'gemini-cli': { mcp } } } },
    { tool: { toolCallId: 'codex', kind: 'execute', rawInput, _meta: { is_mcp_tool_call: true } } },
    { ask: { toolCallId: 'codex', kind: 'execute' } },
  ])
  expect(answers).toEqual(Array(4).fill('allow'))
})

test('effects ask, and so does whatever only looks like our tool', async () => {
  const steps: Step[] = [
    { ask: call('pharo_eval') },
    { ask: call('pharo_import_package') },
    { ask: call('pharo_execute_package_test') },
    { ask: { title: READ, kind: 'read' } },
    { ask: { title: READ, _meta: { claudeCode: { toolName: 'Bash' } } } },
    { ask: { title: 'codex', rawInput: { server: 'pharo', tool: 'get_packages', arguments: {} } } },
    { ask: { title: 'other', _meta: { toolName: 'mcp__other__pharo_read_class' } } },
    { ask: { title: 'pharo_pharo_read_class', kind: 'other', rawInput: { a: 1 } } },
    { tool: call('pharo_read_class', DEMO, 'reused') },
    { ask: { toolCallId: 'reused', title: 'touch file', kind: 'execute' } },
  ]
  expect(await answersTo(steps)).toEqual(Array(9).fill('deny'))
})

test("reading asks once the setting is off, or the server is the user's", async () => {
  const steps = [{ ask: call('pharo_read_class') }]
  expect(await answersTo(steps, { allowReadingTools: false })).toEqual(['deny'])
  const file = join(stack.root, 'mcp.json')
  onTestFinished(() => writeFile(file, '{}'))
  await writeFile(file, JSON.stringify({ mcpServers: { pharo: { command: 'mine' } } }))
  expect(await answersTo(steps)).toEqual(['deny'])
})

test("a setting drops the plugin's servers", async () => {
  const ask = { title: 'list', _meta: { toolName: 'mcp__smalltalk-interop__list_packages' } }
  const steps = [{ ask }, { ask: call('get_packages') }]
  expect(await answersTo(steps, { usePluginMcpServers: false })).toEqual(['deny', 'allow'])
})

test('one answer allows a family in that topic alone, until its setting is turned off', async () => {
  const { topic } = await newTopic(client)
  const classTest = { ask: call('pharo_execute_class_test', { className: 'CounterTest' }) }
  const turn = runTurn(topic, script([{ ask: call('pharo_execute_package_test') }, classTest]))
  const [approval] = await openApprovals(topic)
  expect(approval.title).toBe('Run Demo')
  topic.answer(approval.id, optionFor(approval, 'always').id)
  await turn
  expect(textsOf(topic, 'agent').join('').match(/\w+$/gm)).toEqual(['allow', 'allow'])
  expect(approvalsOf(topic)).toMatchObject([{ approval: { inRow: true } }])
  expect(rowsOf(topic)).toMatchObject([
    { approval: `Allow tests in this topic (${client.device.name})` },
    { title: 'Run CounterTest', approval: 'Allowed by the setting for tests' },
  ])
  expect(await answersTo([classTest])).toEqual(['deny'])

  await topic.control('changeTopicSettings', { changes: { aiPermissionWaitTimeoutSeconds: 0 } })
  await runTurn(topic, script([{ ask: call('pharo_eval', { code: '3 + 4' }) }]))
  await topic.control('changeTopicSettings', { changes: { allowTestTools: false } })
  await runTurn(topic, script([classTest]))
  expect(rowsOf(topic).slice(2)).toMatchObject([
    { title: 'Evaluate 3 + 4', approval: expect.stringMatching(/^Timed out/), status: 'cancelled' },
    { title: 'Run CounterTest', status: 'cancelled' },
  ])
})

test('a row gives what our tool answered, and never what an agent only claims', async () => {
  const { topic } = await newTopic(client, 'Rows')
  const ended = (id: string, input: object, rawOutput: string) => ({
    tool: { ...call('pharo_execute_package_test', input, id), status: 'completed', rawOutput },
  })
  const summary =
    '2 ran, 2 passed, 0 skipped, 0 expected failures, 0 failures, 0 errors, 0 passed unexpected'
  const steps = [
    { mcp: 'pharo_export_package', input: DEMO },
    { mcp: 'pharo_execute_package_test', input: DEMO },
    ended('other package', { packageName: 'Shop' }, summary),
    ended('other result', DEMO, '9 ran, 9 passed'),
    ended('true', DEMO, summary),
    ended('repeated', DEMO, summary),
  ]
  const { stderr } = await stack.cli('send', 'Rows', script(steps), '--wait')
  await topic.until(() => rowsOf(topic).length === 4)
  const titles = ['Run Shop', 'Run Demo', 'Ran Demo: 2 passed', 'Run Demo']
  expect(rowsOf(topic).map(({ title }) => title)).toEqual(titles)
  expect(rowsOf(topic).map(({ ranTests }) => !!ranTests)).toEqual([false, false, true, false])
  expect(stderr).toContain('✓ Ran Demo: 2 passed')
})

test('the outcome of tests puts bad news first', () => {
  const report = { ran: 5, passed: 2, skipped: 1, expectedFailures: 1, summary: '', failures: [] }
  expect(testOutcome(report, { differences: [], unlisted: 0 })).toEqual({
    outcome: 'stale, 2 failed, 2 passed, 1 failed as expected, 1 skipped',
    foundFault: true,
  })
  const none = { ran: 0, passed: 0, summary: '', failures: [] }
  expect(testOutcome(none, undefined)).toEqual({ outcome: 'no tests', foundFault: true })
})

test('a row shows no tick for code that did not pass', async () => {
  const { topic } = await newTopic(client)
  const input = { path: 'CLAUDE.md' }
  const validate = { mcp: 'pharo_validate_tonel', input }
  await runTurn(topic, script([validate]))
  const rawOutput = textsOf(topic, 'agent')[0]
  const tool = { ...call('pharo_validate_tonel', input), status: 'completed', rawOutput }
  await runTurn(topic, script([{ tool }]))
  expect(rowsOf(topic)).toMatchObject([
    { title: 'Validated CLAUDE.md: not valid', status: 'failed' },
  ])
})
