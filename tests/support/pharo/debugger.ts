// Replays what PharoRelayDebugger answers for one test, `CartTest>>#testAverage` of
// tests/features/debugger/app.ts. The test that uses this runs on Pharo too.
import { randomBytes } from 'node:crypto'
import { NotModelled } from './definitions.ts'
import type { Pharo } from './index.ts'
import type { ObjectTable } from './objects.ts'

const ERROR = 'Instance of Array did not understand #lenght'
const STACK = [
  { class: 'Cart', selector: 'average', inBlock: false },
  { class: 'CartTest', selector: 'testAverage', inBlock: false },
]
const PRICES = { className: 'Array', elements: [10, 20, 60] }
const CART = { className: 'Cart', named: { prices: PRICES } }

export function cartOutcome(pharo: Pharo) {
  const fails = pharo.source('Cart>>average').includes('lenght')
  return fails ? { kind: 'error' as const, message: ERROR } : undefined
}

/** By the image's table of objects, which also lasts for one launch. */
const sessionsByLaunch = new WeakMap<ObjectTable, object[]>()

function sessionsOf({ objects }: Pharo) {
  if (!sessionsByLaunch.has(objects)) sessionsByLaunch.set(objects, [])
  return sessionsByLaunch.get(objects)
}

function report(session) {
  const isSuspended = session.state === 'suspended'
  const [stack, leftMs] = isSuspended ? [STACK, 30 * 60_000] : [[], null]
  return { ...session, stack, leftMs, unlisted: 0, ranOldCode: false }
}

const move = (session, to) => report(Object.assign(session, to, { version: session.version + 1 }))

function run(pharo: Pharo, session) {
  return cartOutcome(pharo)
    ? move(session, { state: 'suspended', text: ERROR, failed: true })
    : move(session, { state: 'finished', text: 'The test passed.', failed: false })
}

const onSession = (op) => (pharo: Pharo, request, by) => {
  const session = sessionsOf(pharo).find(({ id }) => id === request.debugger)
  return session ? op(pharo, session, request, by) : { refused: 'unknown' }
}

const onFrame = (op) =>
  onSession((pharo, session, request, by) => {
    if (session.state !== 'suspended') return { refused: 'ended', text: session.text }
    if ((request.version ?? session.version) !== session.version) return { refused: 'moved' }
    if (request.frame !== 0) throw new NotModelled('an outer frame')
    return op(pharo, session, request, by)
  })

export const DEBUGGER_OPS = {
  list: (pharo: Pharo, { topic }) =>
    sessionsOf(pharo)
      .filter((each) => each.topic === topic)
      .map(report),
  test(pharo: Pharo, { className, selector, topic }) {
    const subject = `${className}>>#${selector}`
    if (subject !== 'CartTest>>#testAverage') throw new NotModelled(`debugging ${subject}`)
    const id = randomBytes(4).toString('hex')
    const session = { id, topic, origin: 'test', subject, version: 0 }
    sessionsOf(pharo).push(session)
    return run(pharo, session)
  },
  show: onSession((_, session) => report(session)),
  drop: onSession((_, session) =>
    move(session, { state: 'dropped', text: 'Dropped.', failed: true }),
  ),
  step: onFrame((pharo, session, { action, source }, by) => {
    if (action === 'resume' && !session.failed) return run(pharo, session)
    if (action === 'mend') pharo.memory.compile('Cart', source, {}, by)
    else if (action !== 'restart') throw new NotModelled(`the step ${action}`)
    return move(session, { text: 'Stepped.', failed: false })
  }),
  evaluate: onFrame((pharo, session, { source, handle }) => {
    if (!session.failed || source !== 'sum / prices size') throw new NotModelled(source)
    pharo.objects.keep(handle, 30)
    move(session, {})
    return { className: 'SmallInteger', text: '30' }
  }),
  frame: onFrame((pharo, { failed, version }, { handle }) => {
    const source = pharo.source('Cart>>average')
    const current = failed ? 'lenght' : 'sum'
    const from = source.indexOf(`prices ${current}`) + 'prices '.length
    const sum = failed ? 90 : null
    pharo.objects.keep(handle, { className: 'Array', elements: [CART, sum, PRICES] })
    const variables = [
      ['self', 'self', 'Cart', 'a Cart(prices: an Array(10, 20, 60))'],
      ['temporary', 'sum', failed ? 'SmallInteger' : 'UndefinedObject', `${sum ?? 'nil'}`],
      ['instance', 'prices', 'Array', 'an Array(10, 20, 60)'],
    ]
    return {
      ...STACK[0],
      version,
      ref: { className: 'Cart', classSide: false, selector: 'average' },
      parts: [source.slice(0, from), current, source.slice(from + current.length)],
      outdated: false,
      variables: variables.map(([kind, name, className, text]) => ({
        kind,
        name,
        className,
        text,
      })),
    }
  }),
}
