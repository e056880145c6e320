import { excerpt } from '../support/text.ts'
import { type SmalltalkToken, type TokenKind, tokenize } from './tokens.ts'

export class SyntaxFault extends Error {
  readonly offset: number

  constructor(message: string, offset: number) {
    super(message)
    this.offset = offset
  }
}

/** The first syntax error in a method's body: all that follows its selector and arguments. */
export function findSyntaxFault(body: string): SyntaxFault | undefined {
  try {
    new BodyChecker(body).check()
    return undefined
  } catch (error) {
    if (error instanceof SyntaxFault) return error
    throw error
  }
}

const UNCLOSED: Record<string, string> = { "'": 'string', '"': 'comment' }

/** Follows Pharo's grammar by recursive descent, and builds nothing. */
class BodyChecker {
  readonly #tokens: SmalltalkToken[]
  readonly #end: SmalltalkToken
  #position = 0

  constructor(body: string) {
    this.#tokens = tokenize(body)
    this.#end = { kind: 'end', text: '', offset: body.trimEnd().length }
  }

  check(): void {
    this.#pragmas()
    this.#temporaries()
    this.#pragmas()
    this.#statements('')
  }

  #pragmas(): void {
    while (this.#take('<')) {
      if (this.#peek().kind !== 'keyword') this.#expectKind('name', "a pragma's selector")
      while (this.#takeKind('keyword')) this.#primary()
      this.#expectFirstOf('>')
      while (this.#take('.'));
    }
  }

  #temporaries(): void {
    if (this.#take('||') || !this.#take('|')) return
    while (this.#takeKind('name'));
    this.#expectFirstOf('|')
  }

  /** Up to and including `closer`, which is empty for the end of the method. */
  #statements(closer: string): void {
    for (;;) {
      while (this.#take('.'));
      if (this.#take(closer)) return
      if (this.#peek().kind === 'end') this.#fail(`"${closer}"`)
      this.#take('^')
      this.#expression()
      if (this.#take(closer)) return
      if (!this.#take('.')) this.#fail(closer ? `a period or "${closer}"` : 'a period')
    }
  }

  #expression(): void {
    while (this.#peek().kind === 'name' && this.#peek(1).text === ':=') this.#position += 2
    this.#primary()
    if (!this.#messages()) return
    while (this.#take(';')) if (!this.#messages()) this.#fail('a message')
  }

  /** False if there were none. */
  #messages(): boolean {
    const start = this.#position
    this.#unaryAndBinaryMessages()
    while (this.#takeKind('keyword')) {
      this.#primary()
      this.#unaryAndBinaryMessages()
    }
    return this.#position > start
  }

  #unaryAndBinaryMessages(): void {
    for (;;) {
      if (this.#takeKind('binary')) this.#primary()
      else if (!this.#takeKind('name')) return
    }
  }

  #primary(): void {
    if (this.#peek().text === '-' && /^\d/.test(this.#peek(1).text)) this.#position += 1
    if (this.#takeKind('name') || this.#takeKind('literal')) return
    if (this.#take('(')) {
      this.#expression()
      if (!this.#take(')')) this.#fail('")"')
    } else if (this.#take('[')) this.#block()
    else if (this.#take('{')) this.#statements('}')
    else if (this.#take('#(')) this.#literalArray(')')
    else if (this.#take('#[')) this.#literalArray(']')
    else this.#fail('a variable, a literal or a block')
  }

  #block(): void {
    const hasArguments = this.#peek().text === ':'
    while (this.#take(':')) this.#expectKind('name', "an argument's name")
    if (hasArguments && this.#peek().text !== ']') this.#expectFirstOf('|')
    this.#temporaries()
    this.#statements(']')
  }

  #literalArray(closer: string): void {
    while (!this.#take(closer)) {
      const { kind, text } = this.#peek()
      if (kind === 'end' || (kind === 'unknown' && UNCLOSED[text])) this.#fail(`"${closer}"`)
      this.#position += 1
      if (text === '(' || text === '#(') this.#literalArray(')')
    }
  }

  #peek(ahead = 0): SmalltalkToken {
    return this.#tokens[this.#position + ahead] ?? this.#end
  }

  #take(text: string): boolean {
    return this.#advanceIf(this.#peek().text === text)
  }

  #takeKind(kind: TokenKind): boolean {
    return this.#advanceIf(this.#peek().kind === kind)
  }

  #advanceIf(matches: boolean): boolean {
    if (matches) this.#position += 1
    return matches
  }

  #expectKind(kind: TokenKind, wanted: string): void {
    if (!this.#takeKind(kind)) this.#fail(wanted)
  }

  /** A bar or a bracket may have run together with what follows it, as in `[:a || b | ]`. */
  #expectFirstOf(character: string): void {
    if (this.#take(character)) return
    const { kind, text, offset } = this.#peek()
    if (kind !== 'binary' || !text.startsWith(character)) this.#fail(`"${character}"`)
    this.#tokens[this.#position] = { kind, text: text.slice(1), offset: offset + 1 }
  }

  #fail(wanted: string): never {
    const { kind, text, offset } = this.#peek()
    if (kind === 'unknown' && UNCLOSED[text]) {
      throw new SyntaxFault(`this ${UNCLOSED[text]} is never closed`, offset)
    }
    if (/^\s$/.test(text)) {
      throw new SyntaxFault('Pharo does not accept this kind of space; type a plain one', offset)
    }
    const found = kind === 'end' ? 'the end of the method' : `"${excerpt(text, 30)}"`
    throw new SyntaxFault(`expected ${wanted}, but found ${found}`, offset)
  }
}
