// Acts as PharoRelayScripts is written to.
import { NotModelled, withCr } from './definitions.ts'
import { writeImageFile } from './image-file.ts'
import type { Pharo } from './index.ts'
import { knownOutcome, type Live, limited } from './objects.ts'

/** What a scripted evaluation does. `hangs` never ends; `halts` would open a debugger. */
export type Outcome =
  | ({ text: string; className?: string } & Live)
  | { error: string; report?: object }
  | { hangs: true }
  | { halts: true }

export const never = () => new Promise<never>(() => {})

const hangingByImage = new WeakMap<Pharo, Map<string, () => void>>()

/** The way to stop each request that would never end, by its id. */
export function hangingIn(pharo: Pharo) {
  if (!hangingByImage.has(pharo)) hangingByImage.set(pharo, new Map())
  return hangingByImage.get(pharo)
}

export function untilStopped(pharo: Pharo, id: string) {
  const hanging = hangingIn(pharo)
  return new Promise<never>((_, reject) => {
    const stopped = new Error('Stopped before its end. What it had changed stays changed.')
    hanging.set(id, () => reject(stopped))
  }).finally(() => hanging.delete(id))
}

export async function outcomeOf(pharo: Pharo, source: string): Promise<Outcome> {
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
  if (source.trim() === 'nil') return { text: 'nil', className: 'UndefinedObject' }
  throw new NotModelled(`the expression ${source}`)
}

export async function printed(pharo: Pharo, { source, limit, id }) {
  const outcome = await outcomeOf(pharo, source.replaceAll('\r', '\n'))
  if ('error' in outcome) throw Object.assign(new Error(outcome.error), { report: outcome.report })
  if ('halts' in outcome) throw new Error('Halt')
  if ('hangs' in outcome) return untilStopped(pharo, id)
  const { text, className = 'Object' } = outcome
  return { ...outcome, text: withCr(limited(text, limit)), className }
}

/** These run under the guard. `by` is the author that the image credits. */
export const SCRIPT_OPS = {
  describe: (pharo: Pharo) => ({
    path: pharo.path,
    version: 'Pharo13.0.0',
    hasBrowser: pharo.memory.data.classes.has('SycClassCommand'),
  }),
  async evaluate(pharo: Pharo, request) {
    if (/^pharo /m.test(request.source)) throw new Error('OCUndeclaredVariableNotice: pharo')
    const result = await printed(pharo, request)
    if (request.handle) pharo.objects.keep(request.handle, result)
    return { text: result.text, className: result.className }
  },
  openBrowser(pharo: Pharo, { className, classSide, selector }) {
    pharo.memory.classNamed(className)
    const name = `${className}${classSide ? ' class' : ''}${selector ? `>>${selector}` : ''}`
    if (selector && !pharo.source(name)) throw new Error(`KeyNotFound: key #${selector} not found`)
    pharo.windows.push(`Browser on ${name}`)
  },
  compileMethod: ({ memory }: Pharo, { className, classSide, source, protocol }, by) =>
    memory.compile(className, source, { classSide, protocol }, by),
  createClass({ memory }: Pharo, request, by) {
    const { className, packageName, tag, slots, classSlots } = request
    if (memory.data.classes.has(className)) throw new Error(`Error: ${className} exists already`)
    const { name: superclass } = memory.classNamed(request.superclassName)
    const shape = { superclass, tag, instVars: slots, classInstVars: classSlots }
    memory.defineClass(className, { package: packageName, ...shape }, by)
  },
  stop: (pharo: Pharo, { target }) => hangingIn(pharo).get(target)?.(),
  save: (pharo: Pharo) => pharo.save(),
  copy: (pharo: Pharo, { file }) => writeImageFile(pharo, file),
  bindingAddress: (pharo: Pharo) => (pharo.listensEverywhere ? null : [127, 0, 0, 1]),
  bindToLoopback(pharo: Pharo) {
    pharo.listensEverywhere = false
  },
}
