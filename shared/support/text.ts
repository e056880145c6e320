/** The first `length` code units of `text`, or one fewer where that would split a character. */
export function headOf(text: string, length: number): string {
  if (text.length <= length) return text
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff
  return text.slice(0, splitsPair ? length - 1 : length)
}

/** `text` on one line of at most `length` code units, ending in an ellipsis where it was cut. */
export function excerpt(text: string, length: number): string {
  const line = text.replace(/\s+/g, ' ').trim()
  return line.length <= length ? line : `${headOf(line, length - 1)}…`
}

/** The first `most` of `names`, and how many more there are. */
export function listNames(names: readonly string[], most = 8): string {
  const shown = names.slice(0, most).join(', ')
  return names.length > most ? `${shown} and ${names.length - most} more` : shown
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

let collator: Intl.Collator | undefined

/** Puts `Topic 2` before `Topic 10`. A collator takes 10 ms to make, so it waits for its first use. */
export function inNaturalOrder(one: string, other: string): number {
  collator ??= new Intl.Collator(undefined, { numeric: true })
  return collator.compare(one, other)
}
