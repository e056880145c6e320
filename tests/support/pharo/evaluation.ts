// `/eval` runs no Smalltalk. It reads the one literal of the product's expressions, and acts as
// the package in runner/smalltalk is written to.
import { setTimeout as pause } from 'node:timers/promises'
import { withCr } from './definitions.ts'
import type { Pharo } from './index.ts'
import { knownOutcome, type Live, limited, OBJECTS } from './objects.ts'
import { runTests } from './sunit.ts'

/** What a scripted evaluation does. `hangs` never ends; `halts` would open a debugger. */
export type Outcome =
  | ({ text: string; className?: string } & Live)
  | { error: string }
  | { hangs: true }
  | { halts: true }

/** A result that NeoJSON has no mapping for. */
export class Unserialisable extends Error {}

const PACKAGE = '(Smalltalk globals at: #PharoRelay)'
const TABLE = '(Smalltalk globals at: #PharoRelayObjects)'
const CALL =
  /^(\(Smalltalk globals at: #PharoRelay(?:Objects)?\)|\[ :request \|\r.*?\r\]) value: \(STONJSON fromString: '(.*)'\)$/s
const never = () => new Promise<never>(() => {})

export async function evaluate(pharo: Pharo, code: string) {
  if (pharo.evalFails) throw new Error('Error: Evaluation is not available')
  const [, receiver, literal] = CALL.exec(code) ?? []
  if (!receiver) return unguarded(pharo, code)
  if (literal.replaceAll("''", '').includes("'")) throw new Error('CodeError: Unmatched quote')
  const request = JSON.parse(literal.replaceAll("''", "'"))
  Object.assign(pharo.calls.at(-1), { request })
  if (receiver === PACKAGE) pharo.memory.classNamed('PharoRelay')
  if (receiver === TABLE) pharo.memory.classNamed('PharoRelayObjects')
  if (Object.hasOwn(FEED, request.op)) return FEED[request.op](pharo, request)
  const run = async () =>
    receiver === TABLE
      ? OBJECTS[request.op](pharo, request, printed)
      : SCRIPTS[request.op](pharo, request, receiver === PACKAGE)
  return Promise.race([
    run().then(
      (value) => ({ value: value ?? null }),
      (error) => ({ error: error.message }),
    ),
    pause(request.timeoutMs, { timedOut: true }, { ref: false }),
  ])
}

async function outcomeOf(pharo: Pharo, source: string): Promise<Outcome> {
  const scripted = await pharo.onEvaluate?.(source)
  if (scripted) return scripted
  const [, a, operator, b] = /^\s*(\d+)\s*([-+*/])\s*(\d+)\s*$/.exec(source) ?? []
  if (operator === '/' && b === '0') return { error: 'ZeroDivide' }
  const number = { '+': +a + +b, '-': +a - +b, '*': +a * +b, '/': +a / +b }[operator]
  if (number !== undefined) return { text: String(number), className: 'SmallInteger' }
  const known = knownOutcome(source)
  if (known) return known
  if (/\] repeat\b/.test(source)) return { hangs: true }
  if (/\bhalt\b/.test(source)) return { halts: true }
  return { text: 'nil', className: 'UndefinedObject' }
}

async function printed(pharo: Pharo, { source, limit }) {
  const outcome = await outcomeOf(pharo, source.replaceAll('\r', '\n'))
  if ('error' in outcome) throw new Error(outcome.error)
  if ('halts' in outcome) throw new Error('Halt')
  if ('hangs' in outcome) return never()
  const { text, className = 'Object' } = outcome
  return { ...outcome, text: withCr(limited(text, limit)), className }
}

async function unguarded(pharo: Pharo, code: string) {
  if (code === 'FileLocator imageDirectory fullName') return pharo.dir
  if (code === 'Object new') throw new Unserialisable('Object')
  const outcome = await outcomeOf(pharo, code)
  if ('error' in outcome) throw new Error(outcome.error)
  return 'text' in outcome ? outcome.text : never()
}

const FEED = {
  start({ memory: { data } }: Pharo) {
    Object.assign(data.feed, { subscribed: true, claimed: [] })
    return data.feed.latest
  },
  claim({ memory }: Pharo, { packages }) {
    memory.data.feed.claimed = packages
    return null
  },
  async news(pharo: Pharo, { since, waitMs }) {
    const { feed } = pharo.memory.data
    if (feed.latest === since) await pharo.nextNews(waitMs)
    return {
      latest: feed.latest,
      changes: [...feed.changes.values()].filter(({ number }) => number > since),
      asked: feed.asked?.number > since ? feed.asked : null,
    }
  },
}

const authorOf = (tagged: boolean) => (tagged ? 'relay' : 'human')

const SCRIPTS = {
  describe: (pharo: Pharo) => ({
    path: pharo.path,
    version: 'Pharo13.0.0',
    hasBrowser: pharo.memory.data.classes.has('SycClassCommand'),
  }),
  async evaluate(pharo: Pharo, request) {
    if (/^pharo /m.test(request.source)) throw new Error('OCUndeclaredVariableNotice: pharo')
    const { text, className } = await printed(pharo, request)
    return { text, className }
  },
  openBrowser(pharo: Pharo, { className, classSide, selector }) {
    pharo.memory.classNamed(className)
    const name = `${className}${classSide ? ' class' : ''}${selector ? `>>${selector}` : ''}`
    if (selector && !pharo.source(name)) throw new Error(`KeyNotFound: key #${selector} not found`)
    pharo.windows.push(`Browser on ${name}`)
  },
  compileMethod: ({ memory }: Pharo, { className, classSide, source, protocol }, tagged) =>
    memory.compile(className, source, { classSide, protocol }, authorOf(tagged)),
  createClass({ memory }: Pharo, request, tagged) {
    const { className, packageName, tag, slots, classSlots } = request
    if (memory.data.classes.has(className)) throw new Error(`Error: ${className} exists already`)
    const { name: superclass } = memory.classNamed(request.superclassName)
    const shape = { superclass, tag, instVars: slots, classInstVars: classSlots }
    memory.defineClass(className, { package: packageName, ...shape }, authorOf(tagged))
  },
  createPackage: ({ memory }: Pharo, { packageName }, tagged) =>
    memory.addPackage(packageName, authorOf(tagged)),
  removePackage: (pharo: Pharo, { packageName }) => pharo.removePackage(packageName),
  runTests,
  save: (pharo: Pharo) => pharo.save(),
  bindingAddress: (pharo: Pharo) => (pharo.listensEverywhere ? null : [127, 0, 0, 1]),
  bindToLoopback(pharo: Pharo) {
    pharo.listensEverywhere = false
  },
}
