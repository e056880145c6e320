/** What a file says, in either syntax. Scalars stay as typed, so that `model: 4.10` keeps its zero. */
export type Value = { readonly line: number } & (
  | { readonly type: 'nothing' }
  | { readonly type: 'text'; readonly text: string }
  | { readonly type: 'list'; readonly items: readonly Value[] }
  | { readonly type: 'map'; readonly fields: Fields }
)

/** The line is the key's. */
export interface Field {
  readonly line: number
  readonly value: Value
}
export type Fields = ReadonlyMap<string, Field>

/** Ends the reading of one file. */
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

export function plain(value: Value): unknown {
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
