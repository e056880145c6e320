import { Problem } from '../../protocol/problem.ts'

const SPACE = /\s*/y

/** The number of the line that holds `offset`, counted from 1. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n|\r|\n/).length
}

/** A position in a Tonel file, and the errors that name it. */
export class Scanner {
  readonly text: string
  readonly #fileName: string
  position = 0

  constructor(text: string, fileName: string) {
    this.text = text
    this.#fileName = fileName
  }

  get next(): string | undefined {
    return this.text[this.position]
  }

  skipSpace(): void {
    this.match(SPACE)
  }

  /** Consumes a sticky pattern, if it is next. */
  match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.position
    const found = pattern.exec(this.text)
    if (found) this.position = pattern.lastIndex
    return found ?? undefined
  }

  /** Consumes `char`, after any space, if it is next. */
  take(char: string): boolean {
    this.skipSpace()
    if (this.next !== char) return false
    this.position++
    return true
  }

  /** Consumes a string or a comment, in which the quote is doubled, and returns its contents. */
  quoted(quote: "'" | '"'): string {
    const start = this.position
    let end = start
    do {
      end = this.text.indexOf(quote, end + 1) + 1
      if (end === 0)
        this.fail(`this ${quote === '"' ? 'comment' : 'string'} is never closed`, start)
    } while (this.text[end] === quote)
    this.position = end
    return this.text.slice(start + 1, end - 1).replaceAll(quote + quote, quote)
  }

  fail(cause: string, position = this.position): never {
    const line = lineAt(this.text, position)
    throw new Problem(
      'invalid',
      `${this.#fileName}, line ${line}: ${cause}. Correct it and try again.`,
    )
  }
}
