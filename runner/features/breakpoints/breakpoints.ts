import {
  type Breakpoint,
  Breakpoints,
  type NewBreakpoint,
} from '../../../shared/features/breakpoints/index.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { formatRef } from '../../../shared/smalltalk/mentions.ts'
import { SmalltalkError } from '../../image/failures.ts'
import { fromImageText, toImageText } from '../../image/line-ends.ts'
import type { Image } from '../../image/types.ts'

export function listBreakpoints(image: Image): Promise<Breakpoint[]> {
  return ask(image, { op: 'listBreakpoints' })
}

/** A blank condition is none, as an empty field of a form would mean. */
export function setBreakpoint(image: Image, wanted: NewBreakpoint): Promise<Breakpoint[]> {
  const condition = toImageText(wanted.condition?.trim() ?? '') || undefined
  return ask(image, { ...wanted, op: 'setBreakpoint', condition })
}

/** Without an id, removes all. */
export function removeBreakpoint(image: Image, id?: string): Promise<Breakpoint[]> {
  return ask(image, { op: 'removeBreakpoint', breakpoint: id })
}

export function describeBreakpoints(all: readonly Breakpoint[]): string {
  const lines = all.map(({ id, line, condition, ...method }) => {
    return `${id}  breakpoint in ${formatRef(method)}, line ${line}${condition ? `, if ${condition}` : ''}`
  })
  return lines.join('\n') || 'No breakpoints.'
}

async function ask(image: Image, request: Parameters<Image['ask']>[1]): Promise<Breakpoint[]> {
  const all = await image.ask('PharoRelayBreakpoints', request, Breakpoints).catch(asRefusal)
  return all.map((each) =>
    each.condition ? { ...each, condition: fromImageText(each.condition) } : each,
  )
}

/** Our Smalltalk refuses with a plain Error, whose text needs no stack to explain it. */
function asRefusal(error: unknown): never {
  const [, reason] =
    (error instanceof SmalltalkError && /^Error: (.*)/s.exec(error.description)) || []
  throw reason ? new Problem('invalid', fromImageText(reason)) : error
}
