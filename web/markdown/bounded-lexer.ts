import { Lexer, type Token } from 'marked'

const MAX_NESTING = 32
/** For each unmatched mark, the lexer searches the rest of its paragraph. */
const MAX_MARKS = 500
const MARK = /[*_~]/g

/** A lexer that runs in linear time. It throws on text that would take longer. */
export class BoundedLexer extends Lexer {
  #depth = 0
  #spansLeft = 0

  override lex(text: string): ReturnType<Lexer['lex']> {
    // Short rows are padded to their table's width, so cells can outnumber characters.
    this.#spansLeft = 2 * text.length
    return super.lex(text)
  }

  /** The first half of `lex`, which leaves every block's spans empty. */
  outline(text: string): Token[] {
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
