import { diffChars } from 'diff'

/** Names for our keys in other tools and in pharo-agentic-browser. */
const SYNONYMS = new Map([
  ['parallel', 'para'],
  ['sequence', 'seq'],
  ['sequential', 'seq'],
  ['include', 'file'],
  ['cwd', 'dir'],
  ['directory', 'dir'],
  ['shareddirectorypath', 'dir'],
  ['timeout', 'timeoutSeconds'],
  ['retry', 'retries'],
  ['name', 'title'],
  ['title', 'name'],
])

/** The known key that was probably meant. */
export function suggest(typed: string, known: readonly string[]): string | undefined {
  const word = typed.toLowerCase().replace(/[^a-z]/g, '')
  const synonym = SYNONYMS.get(word)
  if (synonym && known.includes(synonym) && !known.includes(word)) return synonym
  for (const maxEditLength of [0, 1, 2]) {
    const near = known.find((key) => diffChars(word, key.toLowerCase(), { maxEditLength }))
    if (near) return near
  }
  return undefined
}
