import { type ReadonlySignal, signal } from '@preact/signals'
import { readLocal, writeLocal } from '../platform/local-text.ts'

/** What is typed in a topic and not yet sent. It survives a reload. */
export class Draft {
  readonly #key: string
  readonly #text = signal('')
  readonly #placed = signal<{ caret: number } | undefined>(undefined)

  /** Where the user last left the caret. */
  caret = Number.POSITIVE_INFINITY
  /** Changes with each edit made for the user, after which the field should take this caret. */
  readonly placed: ReadonlySignal<{ caret: number } | undefined> = this.#placed
  readonly text: ReadonlySignal<string> = this.#text

  constructor(topic: string) {
    this.#key = `draft/${topic}`
    this.#text.value = readLocal(this.#key)
  }

  set(text: string): void {
    this.#text.value = text
    writeLocal(this.#key, text)
  }

  replace(start: number, end: number, replacement: string): void {
    const text = this.#text.peek()
    this.set(text.slice(0, start) + replacement + text.slice(end))
    this.caret = start + replacement.length
    this.#placed.value = { caret: this.caret }
  }

  /** Puts a word at the caret, apart from its neighbours and never inside one. */
  insertWord(word: string): void {
    const text = this.#text.peek()
    let at = Math.min(this.caret, text.length)
    const followsWord = /\S/.test(text.charAt(at - 1))
    while (followsWord && /\S/.test(text.charAt(at))) at++
    const end = text.charAt(at) === ' ' ? at + 1 : at
    this.replace(at, end, `${followsWord ? ' ' : ''}${word} `)
  }
}
