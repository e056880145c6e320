import { computed, type ReadonlySignal, signal } from '@preact/signals'

export interface Suggestion {
  /** Replaces what was typed. */
  readonly text: string
  readonly detail?: string
  /** Whether the word is complete, so that a space follows it. */
  readonly final?: boolean
}

export interface CompletionSource {
  /** Names the list for a screen reader. */
  readonly label: string
  /** The text before the caret that this source would complete, if any. */
  typedAt(text: string, caret: number): string | undefined
  suggest(typed: string): Promise<readonly Suggestion[]>
}

export interface SuggestionList {
  readonly source: CompletionSource
  readonly typed: string
  /** Where `typed` ends. */
  readonly caret: number
  readonly suggestions: readonly Suggestion[]
}

const MAX_SUGGESTIONS = 50

/** What is offered for the word at a text field's caret. */
export class Completer {
  readonly #sources: readonly CompletionSource[]
  readonly #offer = signal<SuggestionList | undefined>(undefined)
  #asking = false

  /** Undefined while there is nothing to choose from. */
  readonly offer: ReadonlySignal<SuggestionList | undefined> = computed(() =>
    this.#offer.value?.suggestions.length ? this.#offer.value : undefined,
  )
  readonly active = signal(0)

  constructor(sources: readonly CompletionSource[]) {
    this.#sources = sources
  }

  update(text: string, caret: number): void {
    for (const source of this.#sources) {
      const typed = source.typedAt(text, caret)
      if (typed === undefined) continue
      // Until the source answers, those of its last suggestions that still fit stay up.
      const suggestions = (this.#offer.peek()?.suggestions ?? []).filter((each) =>
        each.text.toLowerCase().startsWith(typed.toLowerCase()),
      )
      this.#show({ source, typed, caret, suggestions })
      void this.#ask()
      return
    }
    this.close()
  }

  /** Suggests what may follow an accepted suggestion. */
  continueFrom({ text, final }: Suggestion): void {
    const offer = this.#offer.peek()
    this.close()
    if (!offer || final || text === offer.typed) return
    const caret = offer.caret - offer.typed.length + text.length
    this.#show({ source: offer.source, typed: text, caret, suggestions: [] })
    void this.#ask()
  }

  move(step: number): void {
    const total = this.offer.peek()?.suggestions.length
    if (total) this.active.value = (this.active.peek() + step + total) % total
  }

  close(): void {
    this.#offer.value = undefined
  }

  #show(offer: SuggestionList): void {
    this.active.value = 0
    this.#offer.value = offer
  }

  /** Sends one request at a time, so that fast typing on a slow connection builds no queue. */
  async #ask(): Promise<void> {
    const asked = this.#offer.peek()
    if (!asked || this.#asking) return
    this.#asking = true
    // Completion is only a help: when it fails, typing goes on without it.
    const found = await asked.source.suggest(asked.typed).catch(() => [])
    this.#asking = false
    if (this.#offer.peek() !== asked) return this.#ask()
    this.#show({ ...asked, suggestions: found.slice(0, MAX_SUGGESTIONS) })
  }
}
