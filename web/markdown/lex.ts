import { Lexer, type Links, type Token } from 'marked'

const newLexer = (): BoundedLexer => new BoundedLexer({ gfm: true, breaks: true })

const MAX_NESTING = 32
/** For each unmatched mark, the lexer searches the rest of its paragraph. */
const MAX_MARKS = 500
const MARK = /[*_~]/g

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
export function lexBlocks(text: string): Token[] {
  try {
    return newLexer().lexBlocks(text.replace(/\r\n?/g, '\n'))
  } catch {
    return []
  }
}

/** The links that these parts of a message define, if any. The first of each name counts. */
export function definedLinks(parts: readonly string[]): Links | undefined {
  const definitions = parts
    .filter((text) => text.includes(']:'))
    .flatMap(lexBlocks)
    .flatMap((token) => (token.type === 'def' ? [[token.tag, token] as const] : []))
  return definitions.length > 0 ? Object.fromEntries(definitions.reverse()) : undefined
}

/** A lexer that runs in linear time. It throws on text that would take longer. */
class BoundedLexer extends Lexer {
  #depth = 0
  #spansLeft = 0

  override lex(text: string): ReturnType<Lexer['lex']> {
    // Short rows are padded to their table's width, so cells can outnumber characters.
    this.#spansLeft = 2 * text.length
    return super.lex(text)
  }

  /** The first half of `lex`, which leaves every block's spans empty. */
  lexBlocks(text: string): Token[] {
    this.#spansLeft = 2 * text.length
    return this.blockTokens(text, [])
  }

  override blockTokens<T extends Token[]>(text: string, tokens?: T, clipped?: boolean): T {
    if (this.#depth++ > MAX_NESTING) throw new RangeError('Blocks are nested too deeply')
    const blocks = super.blockTokens(text, tokens, clipped)
    this.#depth--
    return blocks as T
  }

  override inline(text: string, tokens?: Token[]): Token[] {
    if (this.#spansLeft-- < 0) throw new RangeError('A table has too many empty cells')
    return super.inline(text, tokens)
  }

  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    if ((text.match(MARK)?.length ?? 0) <= MAX_MARKS) return super.inlineTokens(text, tokens)
    tokens.push({ type: 'html', raw: text, text, block: false })
    return tokens
  }
}
