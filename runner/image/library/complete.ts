import { formatMention } from '../../../shared/smalltalk/mentions.ts'
import { type Library, lookupOrder, type SelectorSearch } from './library.ts'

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
  // With an empty prefix, Object's hundreds of methods would hide the class's own.
  const enough = prefix === '' ? 1 : MAX_COMPLETIONS
  const search = { className, classSide, prefix, limit: MAX_COMPLETIONS, enough }
  const selectors =
    (await library.selectorsLike?.(search)) ?? (await selectorsInSource(library, search))
  return selectors.map((selector) => formatMention({ className, classSide, selector }))
}

async function selectorsInSource(library: Library, search: SelectorSearch): Promise<string[]> {
  const found = new Set<string>()
  for await (const step of lookupOrder(library, search)) {
    for (const { selector, classSide } of step.files.flatMap(({ methods }) => methods)) {
      if (classSide === step.classSide && selector?.startsWith(search.prefix)) found.add(selector)
    }
    if (found.size >= search.enough) break
  }
  return [...found].slice(0, search.limit)
}
