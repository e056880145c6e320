import { computed, type ReadonlySignal, signal } from '@preact/signals'
import * as z from 'zod/mini'
import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { Comment, reviewPrompt } from '../../../shared/features/review/comments.ts'
import { isSamePlace } from '../../../shared/features/review/lines.ts'
import { parseJson } from '../../../shared/support/text.ts'
import { readLocal, writeLocal } from '../../platform/local-text.ts'
import { perTopic } from '../../state/per-topic.ts'

export type Anchor = Omit<Comment, 'text'>

/** Once its line has changed or moved, a comment no longer belongs under that number. */
export function isAt(one: Anchor, other: Anchor): boolean {
  return one.path === other.path && isSamePlace(one, other) && one.code === other.code
}

/**
 * A topic's unsent comments. Each keystroke is stored, so a reload loses none. All tabs
 * share them, so each change starts from what is stored now.
 */
class Comments {
  readonly #topic: TopicClient
  readonly #key: string
  readonly #all = signal<readonly Comment[]>([])
  /** The stored text as last read. If storage is full, `#all` has newer comments than this. */
  #stored = ''

  readonly editing = signal<Anchor | undefined>(undefined)
  readonly all: ReadonlySignal<readonly Comment[]> = this.#all
  readonly written: ReadonlySignal<readonly Comment[]> = computed(() =>
    this.#all.value.filter(({ text }) => text.trim() !== ''),
  )

  constructor(topic: TopicClient) {
    this.#topic = topic
    this.#key = `review/${topic.id}`
    this.#refresh()
  }

  /** Follows changes from other tabs. Returns a function that stops following. */
  follow(): () => void {
    const refresh = (): void => this.#refresh()
    refresh()
    addEventListener('storage', refresh)
    return () => removeEventListener('storage', refresh)
  }

  /** Empty text removes the comment. */
  write(anchor: Anchor, text: string): void {
    this.#refresh()
    const others = this.#all.peek().filter((comment) => !isAt(comment, anchor))
    this.#keep(text ? [...others, { ...anchor, text }] : others)
  }

  /** Once the comments are sent, the outbox keeps them and the transcript shows the prompt. */
  send(): void {
    this.#refresh()
    this.#topic.prompt(reviewPrompt(this.written.peek()))
    this.editing.value = undefined
    this.#keep([])
  }

  #refresh(): void {
    const stored = readLocal(this.#key)
    if (stored === this.#stored) return
    this.#stored = stored
    this.#all.value = z.array(Comment).safeParse(parseJson(stored)).data ?? []
  }

  #keep(comments: readonly Comment[]): void {
    this.#all.value = comments
    writeLocal(this.#key, comments.length > 0 ? JSON.stringify(comments) : '')
    this.#stored = readLocal(this.#key)
  }
}

export const useComments = perTopic(({ topic }) => new Comments(topic))
