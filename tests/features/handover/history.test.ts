import { expect, test } from 'vitest'
import { HistoryFold } from '../../../runner/agents/history.ts'
import { countNew } from '../../../runner/features/handover/show-history.ts'

const chunk = (who: string, text: string, messageId?: string) => ({
  sessionUpdate: `${who}_message_chunk`,
  content: { type: 'text', text },
  messageId,
})
const exchanges = (...texts: string[]) =>
  texts.flatMap((text) => [chunk('user', text), chunk('agent', 'Done')])

function fold(updates) {
  const history = new HistoryFold('/work')
  for (const update of updates) history.update(update)
  return history.end()
}

test('a replay becomes whole messages and finished calls', () => {
  const { latest } = fold([
    chunk('user', '<session_context>\nToday'),
    chunk('user', 'Look at'),
    chunk('user', 'this'),
    chunk('agent', 'One ', 'a'),
    chunk('agent', 'moment', 'a'),
    chunk('agent', 'Here', 'b'),
    { sessionUpdate: 'tool_call', toolCallId: '1', title: 'Read' },
    { sessionUpdate: 'tool_call', toolCallId: '2', title: 'Run' },
    { sessionUpdate: 'tool_call_update', toolCallId: '1', status: 'completed' },
    chunk('user', '[Function Response: read_file]'),
  ])
  expect(latest).toMatchObject([
    { kind: 'human', text: 'Look at\nthis' },
    { kind: 'agent', text: 'One moment' },
    { kind: 'agent', text: 'Here' },
    { call: { title: 'Read', status: 'completed' } },
    { call: { title: 'Run', status: 'cancelled' } },
  ])
})

test.each([
  ['is unchanged', ['a', 'yes'], 0],
  ['repeats an exchange', ['a', 'yes', 'yes'], 2],
  ['was rewound and went on', ['a', 'no'], 2],
  ['was compacted', ['summary', 'yes'], 4],
  ['was only rewound', ['a'], 0],
])('what is new in a session that %s', (_, now, count) => {
  expect(countNew(fold(exchanges(...now)), fold(exchanges('a', 'yes')).marks)).toBe(count)
})

test('a long session keeps only its end, and still knows what is new', () => {
  const prompts = Array.from({ length: 700 }, (_, index) => `Prompt ${index}`)
  const history = fold(exchanges(...prompts))
  expect([history.marks.length, history.latest.length]).toEqual([1400, 1000])
  expect(history.latest[0]).toMatchObject({ text: 'Prompt 200' })
  expect(countNew(history, fold(exchanges(...prompts.slice(0, 600))).marks)).toBe(200)
})
