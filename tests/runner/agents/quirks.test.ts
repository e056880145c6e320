import { expect, test } from 'vitest'
import { greeting, OLDER_WAYS, variant } from '../../features/session/variants.ts'
import { Bench } from './bench.ts'

const posingAs = (name: string) =>
  new Bench([variant('scripted', { offer: OLDER_WAYS, replies: greeting({}, name) })]).start()

const WARNING = 'Warning: Model metadata not found.\n\n'

test("Codex's warnings are notices, and its failed request fails the turn", async () => {
  const bench = await posingAs('@agentclientprotocol/codex-acp')
  const _meta = { codex: { threadStatus: { type: 'systemError' } } }
  const update = { sessionUpdate: 'session_info_update', _meta }
  expect((await bench.prompt([{ say: WARNING }, { update }])).reason).toBe('failed')
  expect(bench.log).toEqual(['warning Model metadata not found.'])
  expect((await bench.prompt([{ say: WARNING, messageId: 'm' }])).reason).toBe('done')
  expect(bench.said).toBe(WARNING)
})

test("Gemini CLI's change of mode is not shown as speech", async () => {
  const bench = await posingAs('gemini-cli')
  await bench.prompt([{ say: '[MODE_UPDATE] plan' }, { say: WARNING }])
  expect(bench.said).toBe(WARNING)
  expect(bench.offers.at(-1)?.mode?.current).toBe('plan')
})

test('tokens that come beside the text are counted once', async () => {
  const bench = await posingAs('qwen-code')
  const usage = { inputTokens: 10, outputTokens: 5, totalTokens: 15 }
  const content = { type: 'text', text: '' }
  const update = { sessionUpdate: 'agent_message_chunk', content, _meta: { usage } }
  await bench.prompt([{ update }, { usage }])
  expect([bench.usages, bench.log]).toEqual([[{ inputTokens: 10, outputTokens: 5 }], []])
})

test('commands that follow session/new are known once the agent has started', async () => {
  const bench = await new Bench([variant('scripted', { commands: ['/st-buddy'] })]).start()
  expect(bench.offers).toMatchObject([{ commands: [{ name: 'st-buddy' }] }])
})
