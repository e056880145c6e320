/** The items whose name holds every word of `filter`, those that start with it first. */
export function filterByName<T>(
  items: readonly T[],
  nameOf: (item: T) => string,
  filter: string,
): readonly T[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean)
  const [first] = words
  if (!first) return items
  const starting: T[] = []
  const others: T[] = []
  for (const item of items) {
    const name = nameOf(item).toLowerCase()
    if (!words.every((word) => name.includes(word))) continue
    const group = name.startsWith(first) ? starting : others
    group.push(item)
  }
  return [...starting, ...others]
}
