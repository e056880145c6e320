// The image's side of the connection, against an attachment whose calls the tests define.
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { Attachment } from '../../../runner/features/image-client/attachment.ts'
import { untilAborted } from '../../../runner/features/image-client/call.ts'
import { openImage } from '../../../runner/image/index.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { startImage } from '../../support/pharo/driver.ts'

const CURRENT = 'PharoRelayConnection current'
const SLOW = { timeout: 40_000 }
let pharo
let image
let waiting = 0
let leave = async () => {}

const CALLS = {
  echo: ({ params }) => JSON.parse(params),
  topic: ({ topic }) => topic,
  odd: () => 'half \ud83d, \ufeff \uffff \0 \r\n',
  huge: () => 'x'.repeat(7 * 1024 * 1024),
  refuse() {
    throw new Problem('notFound', "It's gone.")
  },
  count(_call, _signal, emit) {
    for (let n = 1; n <= 500; n++) emit(n)
  },
  async wait(_call, signal) {
    waiting++
    await untilAborted(signal)
    waiting--
  },
}

async function attach(runner = 'one', connection = image.connection) {
  const stop = new AbortController()
  const answer = async (call, ...rest) => CALLS[call.name](call, ...rest)
  const served = new Attachment(connection, answer).serve(runner, stop.signal).catch(() => {})
  leave = () => {
    stop.abort()
    return served
  }
  await expect.poll(() => pharo.evaluate(`${CURRENT} isConnected`), SLOW).toBe(true)
}

const call = (name: string, params = 'Dictionary new') =>
  `(${CURRENT} call: '${name}' with: ${params})`
const caught = (code: string) =>
  `([ ${code} ] on: PharoRelayError do: [ :error | { error class name. error code. error messageText } ])`
const outcome = () => pharo.evaluate('Smalltalk at: #Outcome')

/** Leaves a process waiting on a call. How that ends is the `outcome`. */
async function startWaiting() {
  await pharo.evaluate(`Smalltalk at: #Outcome put: nil.
    Smalltalk at: #Waiter put: [ Smalltalk at: #Outcome put: ${caught(call('wait'))} ] fork. true`)
  await expect.poll(() => waiting).toBe(1)
}

beforeAll(async () => {
  pharo = await startImage()
  image = openImage({ url: pharo.url, clock: systemClock, report() {} })
  await image.refresh()
})
afterEach(() => leave())
afterAll(async () => {
  image?.close()
  await pharo?.stop()
})

test('with no runner a call fails at once, and says what to do', async () => {
  expect(await pharo.evaluate(caught(call('echo')))).toEqual([
    'PharoRelayNoRunner',
    'offline',
    expect.stringContaining('pharo-relay up'),
  ])
})

test('text stays text, and any collection is sent as an array', async () => {
  await attach()
  const params = `{ #text -> 'it''s "é" \\ 😀'. 'all' -> (OrderedCollection with: 1 / 2 with: nil with: #yes with: true) } asDictionary`
  expect(await pharo.evaluate(call('echo', params))).toEqual({
    text: `it's "é" \\ 😀`,
    all: [0.5, null, 'yes', true],
  })
  expect(await pharo.evaluate(`${call('odd')} asArray collect: #codePoint`)).toEqual(
    [...'half \ufffd, \ufeff \uffff \0 \r\n'].map((each) => each.codePointAt(0)),
  )
})

test('a refusal, an answer that is too long and a bad argument each fail only their call', async () => {
  await attach()
  const [refused, huge, bad, after] = await pharo.evaluate(
    `{ ${caught(call('refuse'))}. ${caught(call('huge'))}. ${caught(call('echo', '{ 1 @ 2 }'))}. ${call('echo', '{ 3 }')} }`,
  )
  expect(refused).toEqual(['PharoRelayError', 'notFound', "It's gone."])
  expect(huge[1]).toBe('tooLarge')
  expect(bad).toEqual(['PharoRelayError', 'invalid', expect.stringContaining('(1@2) cannot be')])
  expect(after).toEqual([3])
})

test('a call blocks only its process, and ends in the runner when that is terminated', async () => {
  await attach()
  await startWaiting()
  expect(await pharo.evaluate(call('echo', '{ 1 }'))).toEqual([1])
  await pharo.evaluate('(Smalltalk at: #Waiter) terminate. true')
  await expect.poll(() => waiting).toBe(0)
})

test('events arrive in order before the end, and a subscriber may make calls', async () => {
  await attach()
  await pharo.evaluate(`| seen | seen := OrderedCollection new. Smalltalk at: #Outcome put: nil.
    ${CURRENT} subscribe: 'count' with: Dictionary new
      do: [ :n | seen add: (n = 7 ifTrue: [ ${call('echo', '{ n }')} first ] ifFalse: [ n ]) ]
      ifEnded: [ :error | Smalltalk at: #Outcome put: { error. seen asArray = (1 to: 500) asArray } ]. true`)
  await expect.poll(outcome, SLOW).toEqual([null, true])
})

test('a cancelled subscription ends in the runner, and runs no block', async () => {
  await attach()
  await pharo.evaluate(`Smalltalk at: #Outcome put: nil. Smalltalk at: #Waiter put:
    (${CURRENT} subscribe: 'wait' with: Dictionary new do: [ :event | ] ifEnded: [ Smalltalk at: #Outcome put: 1 ]). true`)
  await expect.poll(() => waiting).toBe(1)
  expect(await pharo.evaluate('(Smalltalk at: #Waiter) cancel; isActive')).toBe(false)
  await expect.poll(() => waiting).toBe(0)
  expect(await outcome()).toBe(null)
})

test('a runner that stops fails the open calls', async () => {
  await attach()
  await startWaiting()
  await leave()
  await expect.poll(outcome).toContainEqual(expect.stringContaining('The runner has stopped.'))
})

test('a runner that falls silent is given up, and until then no other attaches', async () => {
  let isSilent = false
  await attach('one', {
    ...image.connection,
    takeCalls: (token) => (isSilent ? new Promise(() => {}) : image.connection.takeCalls(token)),
  })
  await startWaiting()
  isSilent = true
  expect(await image.connection.attach('two', 'token')).toBe(false)
  await expect.poll(outcome, SLOW).toContainEqual(expect.stringContaining('stopped answering'))
  expect(await image.connection.describe('two')).toMatchObject({ isFree: true })
})

const agent = () => image.as({ kind: 'topic', id: 't1', title: 'One', folder: '/' })

test("an agent's code, its forks and its tests call as the agent, and other code as the user", async () => {
  await attach()
  const forked = `| done topic | done := Semaphore new.
    [ [ topic := ${call('topic')}. done signal ] fork ] fork. done wait. topic`
  expect((await agent().evaluate(forked)).text).toBe("'t1'")
  expect((await image.as({ kind: 'client' }).evaluate(forked)).text).toBe("'client'")
  expect((await image.as({ kind: 'human' }).evaluate(forked)).text).toBe('nil')
  expect(await pharo.evaluate(forked)).toBe(null)

  await pharo.defineClass('CallerTest', { superclass: 'TestCase', package: 'Caller' })
  await pharo.compile('CallerTest', `testIt Smalltalk at: #Outcome put: ${call('topic')}`)
  for (const debug of [false, true]) {
    await pharo.evaluate('Smalltalk at: #Outcome put: nil')
    await agent().runTests({ className: 'CallerTest', selector: 'testIt' }, undefined, { debug })
    expect(await outcome()).toBe('t1')
  }
})

test("a call outlasts a save, and fails in the next launch, which is not the saver's", async () => {
  await attach()
  await startWaiting()
  await agent().evaluate('Smalltalk snapshot: true andQuit: false', { timeoutSeconds: 60 })
  expect([await outcome(), waiting]).toEqual([null, 1])

  await pharo.restart()
  expect(waiting).toBe(0)
  await expect.poll(outcome, SLOW).toContainEqual(expect.stringContaining('launched again'))
  await attach()
  expect(await pharo.evaluate(call('topic'))).toBe(null)
})
