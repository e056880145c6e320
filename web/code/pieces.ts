import { type Grammar, HIGHLIGHTED_CHARS, tokensFrom } from './scan.ts'

/** About as much code as a slow phone can highlight in one frame. */
const PIECE_CHARS = 500

/** Whole lines of code that can be highlighted without the text around them. */
export interface Piece {
  readonly text: string
  readonly isPlain: boolean
}

/** Cuts code into pieces. While it grows at its end, only the last is scanned again. */
export class Pieces {
  readonly #grammar: Grammar | undefined
  #closed: Piece[] = []
  #closedText = ''

  constructor(grammar: Grammar | undefined) {
    this.#grammar = grammar
  }

  read(source: string): Piece[] {
    if (!source.startsWith(this.#closedText)) {
      this.#closed = []
      this.#closedText = ''
    }
    for (;;) {
      const start = this.#closedText.length
      const grammar = start < HIGHLIGHTED_CHARS ? this.#grammar : undefined
      const end = endOfPiece(source, start, grammar)
      const piece = { text: source.slice(start, end), isPlain: !grammar }
      if (end === source.length) return [...this.#closed, piece]
      // The text is copied, since a slice would keep the whole current string in memory.
      this.#closed.push({ ...piece, text: structuredClone(piece.text) })
      this.#closedText = source.slice(0, end)
    }
  }
}

/** A piece ends at the first line break past its minimum size that is not in a string or comment. */
function endOfPiece(source: string, start: number, grammar: Grammar | undefined): number {
  const least = start + PIECE_CHARS
  if (source.length <= least) return source.length
  let end = start
  for (const { text } of grammar ? tokensFrom(source, start, grammar) : []) {
    end += text.length
    if (end > least && text === '\n') return end
    if (end > HIGHLIGHTED_CHARS) break
  }
  return source.indexOf('\n', Math.max(end, least)) + 1 || source.length
}
