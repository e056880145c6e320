type TokenKind =
  | 'comment'
  | 'string'
  | 'literal'
  | 'keyword'
  | 'class'
  | 'selector'
  | 'variable'
  | 'added'
  | 'removed'

/** Longer text is not highlighted, since scanning it would be too slow. */
export const HIGHLIGHTED_CHARS = 50_000

export interface CodeToken {
  readonly text: string
  readonly kind?: TokenKind
}

/** Sticky patterns, tried in order. A rule without a kind skips plain text. */
export type Grammar = readonly (readonly [pattern: RegExp, kind?: TokenKind])[]

/** The tokens' texts always add up to `source`, however broken or unfinished it is. */
export function scan(source: string, grammar: Grammar): CodeToken[] {
  const tokens: CodeToken[] = []
  for (const token of tokensFrom(source, 0, grammar)) {
    const last = tokens.at(-1)
    if (last && last.kind === token.kind)
      tokens[tokens.length - 1] = { ...last, text: last.text + token.text }
    else tokens.push(token)
  }
  return tokens
}

/** A character that no rule matches becomes a token of its own. */
export function* tokensFrom(source: string, start: number, grammar: Grammar): Generator<CodeToken> {
  for (let at = start; at < source.length; ) {
    const token = tokenAt(source, at, grammar)
    yield token
    at += token.text.length
  }
}

function tokenAt(source: string, at: number, grammar: Grammar): CodeToken {
  for (const [pattern, kind] of grammar) {
    pattern.lastIndex = at
    const text = pattern.exec(source)?.[0]
    if (text) return { text, kind }
  }
  return { text: source.charAt(at) }
}
