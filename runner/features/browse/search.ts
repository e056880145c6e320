// Picks the results that a device is sent, and puts the likeliest first.
import type { QueryResult } from '../../../shared/protocol/queries.ts'
import { formatRef } from '../../../shared/smalltalk/mentions.ts'
import { matchesAny } from '../../../shared/smalltalk/patterns.ts'
import type { FoundMethod } from '../../image/types.ts'
import type { Catalog } from './catalog.ts'

type Name = QueryResult<'findNames'>['rows'][number]
type Usage = QueryResult<'usages'>['rows'][number]

/** An exact match comes first, then the topic's own names, then those that start with `text`. */
export async function findNames(
  { classes, selectorsWith }: Catalog,
  own: readonly string[],
  text: string,
): Promise<Name[]> {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean)
  const [first] = words
  if (!first) return []
  const packages = [...new Set(classes.map((each) => each.package))]
  const ownPackages = packages.filter((name) => matchesAny(own, name))
  const ownSelectors = new Set(await selectorsWith(first, ownPackages))
  const selectors = [...new Set(await selectorsWith(first))]
  const names: Name[] = [
    ...classes.map(({ name, package: home }) => {
      return { name, package: home, isOwn: ownPackages.includes(home) }
    }),
    ...selectors.map((name) => ({ name, isOwn: ownSelectors.has(name) })),
  ]
  const rank = ({ name, isOwn }: Name): number => {
    const lower = name.toLowerCase()
    if (lower === first) return 0
    return (isOwn ? 1 : 3) + (lower.startsWith(first) ? 0 : 1)
  }
  return names
    .filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)))
    .sort((a, b) => rank(a) - rank(b) || a.name.length - b.name.length || byText(a.name, b.name))
}

export function ownFirst(methods: readonly FoundMethod[], own: readonly string[]): Usage[] {
  return methods
    .map(({ className, classSide, selector, package: home }) => {
      const ref = { className, classSide, selector }
      return { ref, package: home, isOwn: matchesAny(own, home) }
    })
    .sort((a, b) => Number(b.isOwn) - Number(a.isOwn) || byText(formatRef(a.ref), formatRef(b.ref)))
}

const byText = (a: string, b: string): number => Number(a > b) - Number(a < b)
