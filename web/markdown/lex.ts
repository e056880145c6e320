import type { Links, Token } from 'marked'
import { BoundedLexer } from './bounded-lexer.ts'

const newLexer = (): BoundedLexer => new BoundedLexer({ gfm: true, breaks: true })

/** `links` are defined in other parts of the same message. */
export function lex(text: string, links?: Links): Token[] {
  try {
    const lexer = newLexer()
    Object.assign(lexer.tokens.links, links)
    return lexer.lex(text)
  } catch {
    // Text past the lexer's limits is shown as it was written.
    return [{ type: 'html', raw: text, text, block: true }]
  }
}

/** Lexes blocks and skips their spans, which is much faster. Empty past the lexer's limits. */
export function outline(text: string): Token[] {
  try {
    return newLexer().outline(text.replace(/\r\n?/g, '\n'))
  } catch {
    return []
  }
}

/** The links that these parts of a message define, if any. The first of each name counts. */
export function definedLinks(parts: readonly string[]): Links | undefined {
  const definitions = parts
    .filter((text) => text.includes(']:'))
    .flatMap(outline)
    .flatMap((token) => (token.type === 'def' ? [[token.tag, token] as const] : []))
  return definitions.length > 0 ? Object.fromEntries(definitions.reverse()) : undefined
}
