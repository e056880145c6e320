const LONGEST_DERIVED = 80

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim()

/** Names a group that has no name after what it holds. */
export function derivedHeading(parts: string[], joint: string): string {
  const letters = [...parts.join(joint)]
  if (letters.length <= LONGEST_DERIVED) return letters.join('')
  return `${letters.slice(0, LONGEST_DERIVED - 1).join('')}…`
}

/** Numbers the titles that occur more than once, so that a judge can say which it means. */
export function toldApart<Item extends { title: string }>(items: Item[]): Item[] {
  const titles = items.map((item) => item.title)
  const taken = new Set(titles)
  return items.map((item) => {
    if (titles.indexOf(item.title) === titles.lastIndexOf(item.title)) return item
    let number = 1
    while (taken.has(`${item.title} (${number})`)) number++
    const title = `${item.title} (${number})`
    taken.add(title)
    return { ...item, title }
  })
}
