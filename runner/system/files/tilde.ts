import { homedir } from 'node:os'

/** Expands a leading `~`. No shell does that for a path that is in a file or in quotes. */
export function expandTilde(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir())
}

/** Expands `~/` in an argument or a variable. A lone `~` is kept, since it may not be a path. */
export function expandWord(word: string): string {
  return word === '~' ? word : expandTilde(word)
}

export function expandValues(values: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([key, word]) => [key, expandWord(word)]))
}
