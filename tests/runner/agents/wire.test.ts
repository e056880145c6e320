import { PassThrough, Readable } from 'node:stream'
import { client } from '@agentclientprotocol/sdk'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { commonUpdateIn } from '../../../runner/agents/common-updates.ts'
import { FrameFinder } from '../../../runner/agents/frames.ts'
import { streamOf } from '../../../runner/agents/wire.ts'

const text = fc.record({ type: fc.constant('text'), text: fc.string({ unit: 'binary' }) })
const orJunk = (value) => fc.oneof({ arbitrary: value, weight: 6 }, fc.constantFrom(null, 7, 'odd'))
const chunk = fc.record({
  sessionUpdate: fc.constant('agent_message_chunk'),
  content: orJunk(text),
})
const call = fc.record(
  {
    sessionUpdate: fc.constantFrom('tool_call', 'tool_call_update'),
    toolCallId: fc.string(),
    title: orJunk(fc.string()),
    kind: orJunk(fc.constantFrom('read', 'switch_mode')),
    status: orJunk(fc.constantFrom('pending', 'completed')),
    content: fc.array(orJunk(fc.record({ type: fc.constant('content'), content: text }))),
    rawInput: fc.constantFrom(null, 'ls', { path: 'a' }),
  },
  { requiredKeys: ['sessionUpdate', 'toolCallId'] },
)

async function read(chunks: Buffer[], { shortcut }) {
  const seen = []
  const take = (message) => {
    const update = shortcut && commonUpdateIn(message)
    return update && seen.push(update) > 0
  }
  await client({ name: 'test' })
    .onNotification('session/update', ({ params }) => void seen.push(params.update))
    .connect(streamOf({ stdin: new PassThrough(), stdout: Readable.from(chunks) }, { take })).closed
  return seen
}

test('however its output is cut, the shortcut gives what the SDK would, in the same order', async () => {
  // The SDK logs each update that it cannot repair.
  vi.spyOn(console, 'error').mockImplementation(() => {})
  const last = { sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'é' } }
  const cuts = fc.integer({ min: 1, max: 400 })
  await fc.assert(
    fc.asyncProperty(fc.array(fc.oneof(chunk, call)), cuts, async (updates, size) => {
      const lines = [...updates, last].map((update) =>
        JSON.stringify({
          jsonrpc: '2.0',
          method: 'session/update',
          params: { sessionId: 's', update },
        }),
      )
      const bytes = Buffer.from(lines.join('\r\nnot JSON\n'))
      const pieces = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
        bytes.subarray(index * size, (index + 1) * size),
      )
      const expected = await read([bytes], { shortcut: false })
      expect(expected.at(-1)).toEqual(last)
      expect(await read(pieces, { shortcut: true })).toEqual(expected)
    }),
    { numRuns: 40 },
  )
})

const awkward = fc.string({
  unit: fc.constantFrom(...'{}[]"\\, .é\r', '\u001b[2K', 'Loading', '{"a":1}'),
})
const frameOf = (update) =>
  JSON.stringify({ jsonrpc: '2.0', method: 'session/update', params: { sessionId: 's', update } })
const saying = (text) => ({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } })

test('no text before a message hides it, repeats it or changes it', async () => {
  const pairs = fc.array(fc.tuple(awkward, awkward))
  await fc.assert(
    fc.asyncProperty(pairs, async (written) => {
      const output = written.map(([noise, text]) => `${noise}${frameOf(saying(text))}\n`).join('')
      const seen = await read([Buffer.from(output)], { shortcut: true })
      expect(seen).toEqual(written.map(([, text]) => saying(text)))
    }),
  )
})

const [one, two] = ['1', '2'].map((text) => frameOf(saying(text)))
const prompt = '{"jsonrpc":"2.0","id":2,"method":"session/prompt"}'
const answer = '{"jsonrpc":"2.0","id":2,"result":{"outcome":{"outcome":"cancelled"}}}'

test.each([
  ['two on a line', [`${one}${two}`], [one, two]],
  ['text after one', [`${one} done`], [one]],
  ['the same one twice', [`...${one}`, one, one], [one, one, one]],
  ['one after a label', [`Progress: ${one}`, two], [one, two]],
  ['a log of what it sends', [`sending: ${one}`, one, two, `--> ${two}`], [one, two]],
  ['a log of what it receives', [`got ${prompt}`, `got ${answer}`], []],
])('finds the messages: %s', (_, lines, expected) => {
  const finder = new FrameFinder()
  const found = lines.flatMap((line) => finder.messagesIn(line))
  expect(found.map((message) => JSON.stringify(message))).toEqual(expected)
})
