export type TokenKind =
  | 'name'
  | 'keyword'
  | 'binary'
  | 'literal'
  /** One of `( ) [ ] { } . ; ^ :`, or `:=`, `#(` or `#[`. */
  | 'mark'
  | 'unknown'
  | 'end'

export interface SmalltalkToken {
  readonly kind: TokenKind
  readonly text: string
  readonly offset: number
}

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`
const BINARY = String.raw`[-+*/\\~<>=@%|&?!,·÷±×\p{Sm}]+`
const STRING = `'[^']*(?:''[^']*)*'`
const NUMBER = String.raw`\d+r-?[\dA-Za-z_]+(?:\.[\dA-Z]+)?(?:e-?\d+)?|\d[\d_]*(?:\.\d[\d_]*)?(?:[edq]-?\d+|s\d*(?!\p{L}))?`
const SYMBOL = String.raw`#+(?:${STRING}|[\p{L}_:][\p{L}\p{N}_:]*|${BINARY})`

const PATTERNS: readonly (readonly [TokenKind | 'space', RegExp])[] = (
  [
    ['space', String.raw`[ \t\r\n\f]+|"[^"]*"`],
    ['mark', String.raw`:=|#+[(\[]|[()\[\]{}.;^:]`],
    ['literal', String.raw`${STRING}|\$.|${NUMBER}|${SYMBOL}`],
    ['keyword', `${NAME}:(?!=)`],
    ['name', NAME],
    ['binary', BINARY],
    ['unknown', '.'],
  ] as const
).map(([kind, source]) => [kind, new RegExp(source, 'suy')])

/** Smalltalk source without its spaces and comments. A quote that is never closed is `unknown`. */
export function tokenize(source: string): SmalltalkToken[] {
  const tokens: SmalltalkToken[] = []
  for (let offset = 0; offset < source.length; ) {
    for (const [kind, pattern] of PATTERNS) {
      pattern.lastIndex = offset
      const text = pattern.exec(source)?.[0]
      if (text === undefined) continue
      if (kind !== 'space') tokens.push({ kind, text, offset })
      offset += text.length
      break
    }
  }
  return tokens
}
