// `/eval` runs no Smalltalk. It reads the one literal of the product's expressions, and acts as
// the package in runner/smalltalk is written to.
import { setTimeout as pause } from 'node:timers/promises'
import { ANALYSIS_OPS } from './analysis.ts'
import { BREAKPOINT_OPS } from './breakpoints.ts'
import { CONNECTION_OPS } from './connection.ts'
import { DEBUGGER_OPS } from './debugger.ts'
import { FEED_OPS } from './feed.ts'
import type { Pharo } from './index.ts'
import { LOADER_OPS, READER_OPS } from './loader.ts'
import { OBJECTS } from './objects.ts'
import { PACKAGES_OPS } from './packages.ts'
import { REFACTORING_OPS } from './refactoring.ts'
import { hangingIn, never, outcomeOf, printed, SCRIPT_OPS } from './scripts.ts'
import { SUNIT_OPS } from './sunit.ts'

/** A result that NeoJSON has no mapping for. */
export class Unserialisable extends Error {}

const TABLE = '(Smalltalk globals at: #PharoRelayObjects)'
const CALL =
  /^(\(Smalltalk globals at: #PharoRelay\w*\)|\[ :request \|\r.*?\r\]) value: \(STONJSON fromString: '(.*)'\)$/s
const GUARDED_OPS = {
  ...SCRIPT_OPS,
  ...LOADER_OPS,
  ...SUNIT_OPS,
  ...ANALYSIS_OPS,
  ...BREAKPOINT_OPS,
  ...REFACTORING_OPS,
  // The stand-in is an image without Iceberg or pharo-agentic-browser.
  icebergLocations: () => [],
  earlierTopics: () => [],
}
const OWN_OPS = { PharoRelayObjects: OBJECTS, PharoRelayDebugger: DEBUGGER_OPS }

export async function evaluate(pharo: Pharo, code: string) {
  if (pharo.evalFails) throw new Error('Error: Evaluation is not available')
  const [, receiver, literal] = CALL.exec(code) ?? []
  if (!receiver) return unguarded(pharo, code)
  if (literal.replaceAll("''", '').includes("'")) throw new Error('CodeError: Unmatched quote')
  const request = JSON.parse(literal.replaceAll("''", "'"))
  Object.assign(pharo.calls.at(-1), { request })
  const installed = /^\(Smalltalk globals at: #(\w+)\)$/.exec(receiver)?.[1]
  if (installed) pharo.memory.classNamed(installed)
  if (Object.hasOwn(READER_OPS, request.op)) return READER_OPS[request.op](pharo, request)
  if (Object.hasOwn(FEED_OPS, request.op)) return FEED_OPS[request.op](pharo, request)
  if (installed === 'PharoRelayConnection') return CONNECTION_OPS[request.op](pharo, request)
  if (installed === 'PharoRelayPackages') return PACKAGES_OPS[request.op](pharo, request)
  const ops = OWN_OPS[installed] ?? GUARDED_OPS
  if (!Object.hasOwn(ops, request.op)) throw new Error(`The stand-in has no op ${request.op}`)
  // A script that is sent along runs in a forked process, which nothing marks as ours.
  const by = installed ? (request.author ?? 'relay') : 'human'
  const run = async () => ops[request.op](pharo, request, receiver === TABLE ? printed : by)
  return Promise.race([
    run().then(
      (value) => ({ value: value ?? null }),
      (error) => ({ error: error.message, report: error.report }),
    ),
    pause(request.timeoutMs, { timedOut: true }, { ref: false }),
    // The guard ends work that has run out of time.
  ]).finally(() => hangingIn(pharo).get(request.id)?.())
}

async function unguarded(pharo: Pharo, code: string) {
  if (code === 'FileLocator imageDirectory fullName') return pharo.dir
  if (code === 'Object new') throw new Unserialisable('Object')
  const outcome = await outcomeOf(pharo, code)
  if ('error' in outcome) throw new Error(outcome.error)
  if (!('text' in outcome)) return never()
  return outcome.className === 'SmallInteger' ? Number(outcome.text) : outcome.text
}
