// Acts as PharoRelayObjects, PharoRelayMirror and PharoRelayRequests are written to.
import { withCr } from './definitions.ts'
import type { Pharo } from './index.ts'

/** An object in the image. Numbers, strings, booleans and null stand for Pharo's literals. */
export type Value = number | string | boolean | null | Instance

export interface Instance {
  className: string
  /** What `printOn:` gives. */
  text?: string
  named?: Record<string, Value>
  elements?: Value[]
  /** A dictionary's keys and values. */
  entries?: [Value, Value][]
}

/** What an evaluation leaves besides its printed value. */
export interface Live extends Omit<Instance, 'className' | 'text'> {
  requests?: (
    | { browse: { className: string; classSide: boolean; selector?: string } }
    | { inspect: Value }
  )[]
}

const CAPACITY = 100
const LITERAL =
  /^(UndefinedObject|True|False|(Small|Large\w+)Integer|SmallFloat64|Byte(String|Symbol))$/

export class ObjectTable {
  readonly kept = new Map<string, Value>()

  keep(handle: string, value: Value) {
    this.kept.set(handle, value)
    if (this.kept.size > CAPACITY) this.kept.delete(this.kept.keys().next().value)
  }
}

export const limited = (text: string, limit: number) =>
  text.length > limit ? `${text.slice(0, limit)}...etc...` : text

function instanceOf(value: Value): Instance {
  if (value === null) return { className: 'UndefinedObject', text: 'nil' }
  if (typeof value === 'object') return value
  if (typeof value === 'boolean') return { className: value ? 'True' : 'False', text: `${value}` }
  if (typeof value === 'number') return { className: 'SmallInteger', text: `${value}` }
  return { className: 'ByteString', text: `'${value.replaceAll("'", "''")}'` }
}

function labelOf(value: Value) {
  const { className, text } = instanceOf(value)
  if (LITERAL.test(className)) return withCr(limited(text, 200))
  return `${/^[AEIOU]/.test(className) ? 'an' : 'a'} ${className}`
}

const printStringOf = (value: Value) => instanceOf(value).text ?? labelOf(value)

function slotsOf(owner: Value) {
  const { named = {}, elements = [], entries = [] } = instanceOf(owner)
  return [
    ...Object.entries(named).map(([name, value]) => ({ name, value, kind: 'named' })),
    ...elements.map((value, index) => ({ name: `${index + 1}`, value, kind: 'element' })),
    ...entries.map(([key, value]) => ({ name: labelOf(key), value, kind: 'element' })),
  ]
}

const summaryOf = (value: Value) => ({
  className: instanceOf(value).className,
  text: labelOf(value),
  size: slotsOf(value).length,
})

/** Understands `6 factorial`, `3 @ 4`, `(1 to: 9) asArray`, and `pharo browse:` or `inspect:`. */
export function knownOutcome(source: string): (Instance & Live & { text: string }) | undefined {
  const match = (pattern: RegExp) => pattern.exec(source.trim())?.slice(1) ?? []
  const [n] = match(/^(\d{1,3}) factorial\.?$/)
  if (n) {
    const product = Array.from({ length: +n }, (_, i) => BigInt(i + 1)).reduce((a, b) => a * b, 1n)
    const className = product < 2n ** 60n ? 'SmallInteger' : 'LargePositiveInteger'
    return { className, text: `${product}` }
  }
  const [x, y] = match(/^(\d+) ?@ ?(\d+)$/)
  if (x) return { className: 'Point', text: `(${x}@${y})`, named: { x: +x, y: +y } }
  const [size] = match(/^\(1 to: (\d{1,5})\) asArray$/)
  if (size) {
    const elements = Array.from({ length: +size }, (_, index) => index + 1)
    return { className: 'Array', text: `#(${elements.join(' ')})`, elements }
  }
  const [className, selector] = match(/^pharo browse: (\w+)(?: ?>> ?#(\S+))?$/)
  if (className) {
    const requests = [{ browse: { className, classSide: false, selector } }]
    return selector
      ? { className: 'CompiledMethod', text: `${className}>>#${selector}`, requests }
      : { className: `${className} class`, text: className, requests }
  }
  const [argument] = match(/^pharo inspect: (.+)$/)
  const inspect = argument && knownOutcome(argument)
  return inspect ? { ...inspect, requests: [{ inspect }] } : undefined
}

function find({ objects }: Pharo, { handle, path }, use: (value: Value) => unknown) {
  if (!objects.kept.has(handle)) return { missing: 'object' }
  let value = objects.kept.get(handle)
  for (const index of path) {
    const slot = slotsOf(value)[index]
    if (!slot) return { missing: 'slot' }
    value = slot.value
  }
  return { found: use(value) ?? null }
}

export const OBJECTS = {
  async evaluateAndKeep(pharo: Pharo, request, printed) {
    const { objects } = pharo
    const result = await printed(pharo, request)
    objects.keep(request.handle, result)
    const requests = (result.requests ?? []).map((each, index) => {
      if ('browse' in each) return { kind: 'browse', ref: each.browse }
      const handle = `${request.handle}-${index + 1}`
      objects.keep(handle, each.inspect)
      return { kind: 'inspect', handle, ...summaryOf(each.inspect) }
    })
    return { className: result.className, text: result.text, requests }
  },
  readSlots: (pharo: Pharo, request) =>
    find(pharo, request, (owner) => ({
      ...summaryOf(owner),
      slots: slotsOf(owner)
        .map(({ value, ...slot }, index) => ({ ...slot, index, ...summaryOf(value) }))
        .slice(request.offset, request.offset + request.count),
    })),
  printObject: (pharo: Pharo, request) =>
    find(pharo, request, (value) => withCr(limited(printStringOf(value), request.limit))),
  openInspector: (pharo: Pharo, request) =>
    find(pharo, request, (value) => {
      pharo.windows.push(`Inspector on ${printStringOf(value)}`)
    }),
}
