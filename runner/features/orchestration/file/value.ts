/** What a file says, in either syntax. Scalars stay as typed, so that `model: 4.10` keeps its zero. */
export type FileValue = { readonly line: number } & (
  | { readonly type: 'nothing' }
  | { readonly type: 'text'; readonly text: string }
  | { readonly type: 'list'; readonly items: readonly FileValue[] }
  | { readonly type: 'map'; readonly fields: Fields }
)

/** The line is the key's. */
export interface FileField {
  readonly line: number
  readonly value: FileValue
}
export type Fields = ReadonlyMap<string, FileField>

/** An error that stops the reading of one file. */
export class Unreadable extends Error {
  readonly line: number

  constructor(line: number, cause: string) {
    super(cause)
    this.line = line
  }
}

export const MAX_FILE_BYTES = 1_000_000
export const MAX_DEPTH = 32
export const MAX_STEPS = 500
/** Each level of steps is a map and a list, and the last may hold a check with its packages. */
export const MAX_NESTING = 2 * MAX_DEPTH + 8
export const TOO_DEEP = `steps are nested more than ${MAX_DEPTH} deep`

export function plain(value: FileValue): unknown {
  switch (value.type) {
    case 'nothing':
      return undefined
    case 'text':
      return value.text
    case 'list':
      return value.items.map(plain)
    case 'map':
      return Object.fromEntries([...value.fields].map(([key, each]) => [key, plain(each.value)]))
  }
}
