import { expect, test } from 'vitest'
import { SMALLTALK } from '../../runner/agents/built-in.ts'
import { refusalBy } from '../../runner/agents/failures.ts'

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
