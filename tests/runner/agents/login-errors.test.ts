import { expect, test } from 'vitest'
import { SMALLTALK } from '../../../runner/agents/built-in.ts'
import { refusalBy } from '../../../runner/agents/failures.ts'

const spec = { name: 'mine', label: 'Mine', command: ['mine'] }
const explain = (message: string, code = -32603) =>
  refusalBy(spec, Object.assign(new Error(message), { code })).message

test.each([
  '401 Bad key',
  'Internal error: Unauthorized',
  'Internal error: Incorrect API key provided: sk-…',
  'Internal error: invalid x-api-key',
  'Internal error: API key not valid. Please pass a valid API key.',
])('"%s" asks for a login', (message) => {
  expect(explain(message)).toMatch(/not logged in.*run `mine` and log in/)
})

test.each(['This API key is over its quota', 'The limit is 14010 tokens'])(
  '"%s" does not',
  (message) => {
    expect(explain(message)).toContain(`reported an error: ${message}.`)
  },
)

test('the built-in agent gives its own remedy, once', () => {
  const message = 'No model is available. Run `pharo-relay login`.'
  const error = Object.assign(new Error(message), { code: -32000 })
  expect(refusalBy(SMALLTALK, error).message).toBe(message)
})

test("Gemini CLI's form, with the status as the code and the model's JSON as the message", () => {
  const body = JSON.stringify({ error: { code: 401, message: 'Bad key' } })
  expect(explain(body, 401)).toContain('not logged in (Bad key)')
})

test.each([
  ['Internal error', { message: 'Over quota', codex_error_info: 'other' }, 'Over quota'],
  ['Internal error', { error: { message: 'Over quota' } }, 'Over quota'],
  ['Internal error', { message: '{"error":{"message":"Over quota"}}' }, 'Over quota'],
  ['Internal error', 'Over quota.', 'Over quota'],
  ['Internal error: Over quota', { message: 'Over quota' }, 'Over quota'],
  ['Request failed', { message: 'Over quota' }, 'Request failed: Over quota'],
  ['Internal error', { message: 7 }, 'Internal error'],
])('the cause of "%s" with the data %j is "%s"', (message, data, cause) => {
  const error = Object.assign(new Error(message), { code: -32603, data })
  expect(refusalBy(spec, error).message).toContain(`reported an error: ${cause}. Send`)
})

test('a lost session is not taken for a missing login', () => {
  expect(explain('Session abc not found', -32000)).toMatch(/^Mine has lost its session/)
})
