import { homedir } from 'node:os'

/** Reads a leading `~` as a shell would, since none has seen what is in a file or in quotes. */
export function expandTilde(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir())
}

/** For a command's arguments and variables, where a `~` on its own need not be a path. */
export function expandWord(word: string): string {
  return word === '~' ? word : expandTilde(word)
}

export function expandValues(values: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([key, word]) => [key, expandWord(word)]))
}
