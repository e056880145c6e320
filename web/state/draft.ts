import { type ReadonlySignal, signal } from '@preact/signals'
import { readLocal, writeLocal } from '../platform/local-text.ts'

/** What is typed in a topic and not yet sent. It survives a reload. */
export class Draft {
  readonly #key: string
  readonly #text = signal('')
  readonly #placed = signal<{ caret: number } | undefined>(undefined)

  /** Where the user last left the caret. */
  caret = Number.POSITIVE_INFINITY
  /** Where the field should put its caret after an edit that the app made. */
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

  /** Inserts a word at the caret, with spaces around it, and never inside another word. */
  insertWord(word: string): void {
    const text = this.#text.peek()
    let at = Math.min(this.caret, text.length)
    const followsWord = /\S/.test(text.charAt(at - 1))
    while (followsWord && /\S/.test(text.charAt(at))) at++
    const end = text.charAt(at) === ' ' ? at + 1 : at
    this.replace(at, end, `${followsWord ? ' ' : ''}${word} `)
  }
}
