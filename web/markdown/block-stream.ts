import type { Token } from 'marked'
import { lex } from './lex.ts'

/** More text can merge the last block into the one before: "2" can become a list's next item. */
const UNSETTLED_BLOCKS = 2

/** Lexes growing text. Blocks that can no longer change keep their token objects. */
export class BlockStream {
  #settled: Token[] = []
  #settledText = ''

  read(source: string): Token[] {
    const text = source.replace(/\r\n?/g, '\n')
    if (!text.startsWith(this.#settledText)) {
      this.#settled = []
      this.#settledText = ''
    }
    const tail = lex(text.slice(this.#settledText.length))
    const tokens = [...this.#settled, ...tail]
    const starts = tail.flatMap(({ type }, index) => (type === 'space' ? [] : [index]))
    const done = tail.slice(0, starts.at(-UNSETTLED_BLOCKS) ?? 0)
    const doneText = done.map(({ raw }) => raw).join('')
    if (text.startsWith(doneText, this.#settledText.length)) {
      this.#settled.push(...done)
      this.#settledText += doneText
    }
    return tokens
  }
}
