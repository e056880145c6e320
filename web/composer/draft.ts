import { type ReadonlySignal, signal } from '@preact/signals'
import { readLocal, writeLocal } from '../platform/local-text.ts'

/** What is typed in a topic and not yet sent. It survives a reload. */
export class Draft {
  readonly #key: string
  readonly #text = signal('')

  readonly text: ReadonlySignal<string> = this.#text

  constructor(topic: string) {
    this.#key = `draft/${topic}`
    this.#text.value = readLocal(this.#key)
  }

  set(text: string): void {
    this.#text.value = text
    writeLocal(this.#key, text)
  }

  /** Brings text back without losing what is being typed. */
  append(text: string): void {
    this.set([this.#text.peek(), text].filter(Boolean).join('\n\n'))
  }
}
