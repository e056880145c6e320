import { formatMention } from '../../../shared/smalltalk/mentions.ts'
import { type Library, lookupOrder } from './library.ts'

export const MAX_COMPLETIONS = 30

const METHOD_PREFIX = /^@([\p{L}\p{N}_]+)( class)?\s*>>?\s*#?(.*)$/u

/** Completions for `typed`: the shortest class names, or the methods of the nearest class. */
export async function completeCode(library: Library, typed: string): Promise<string[]> {
  const [, className, side, prefix = ''] = METHOD_PREFIX.exec(typed) ?? []
  if (className) return completeMethod(library, className, side !== undefined, prefix)
  // An empty prefix would list the whole image.
  if (typed === '@' && library.from === 'image') return []
  const names = await library.classesLike(typed.slice(1))
  names.sort((a, b) => a.length - b.length || a.localeCompare(b))
  return names.slice(0, MAX_COMPLETIONS).map((name) => `@${name}`)
}

async function completeMethod(
  library: Library,
  className: string,
  classSide: boolean,
  prefix: string,
): Promise<string[]> {
  const mentions = new Set<string>()
  for await (const step of lookupOrder(library, { className, classSide })) {
    for (const { selector, ...method } of step.files.flatMap(({ methods }) => methods)) {
      const fits = method.classSide === step.classSide && selector?.startsWith(prefix)
      if (fits) mentions.add(formatMention({ className, classSide, selector }))
    }
    // With an empty prefix, Object's hundreds of methods would hide the class's own.
    if (mentions.size >= (prefix === '' ? 1 : MAX_COMPLETIONS)) break
  }
  return [...mentions].slice(0, MAX_COMPLETIONS)
}
