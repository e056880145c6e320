import { createHash } from 'node:crypto'
import type { Dial } from '../../shared/link/wire.ts'
import type { Row } from '../../shared/protocol/topic-frames.ts'

export interface PromptRecord {
  readonly tag: string
  readonly topic: string
  /** `asked` where the relay's answer never came, so that either outcome is right. */
  withdrawal?: 'asked' | 'granted'
}

/** Rows of topics' logs as they crossed the wire, before any client could drop a repeat. */
export class Rows {
  /** The digests seen at each place, of which there should be one. */
  readonly seen = new Map<string, Set<string>>()

  watch(dial: Dial): Dial {
    return (url, protocols, events) =>
      dial(url, protocols, {
        ...events,
        message: (text) => {
          if (text.startsWith('{')) this.#read(new URL(url).pathname, text)
          events.message(text)
        },
      })
  }

  #read(topic: string, text: string) {
    JSON.parse(text, (key, value) => {
      if (key === 'row' || key === 'rows') for (const row of [value].flat()) this.#note(topic, row)
      return value
    })
  }

  #note(topic: string, { seq, body }: Row) {
    const place = `${topic} row ${seq}`
    const digest = createHash('sha1').update(JSON.stringify(body)).digest('base64')
    this.seen.set(place, (this.seen.get(place) ?? new Set<string>()).add(digest))
  }
}

/** What the devices did and were told. */
export class Ledger {
  /** By the id of the command. */
  readonly prompts = new Map<string, PromptRecord>()
  /** The answers that the runner said it took. */
  readonly answers: { title: string; option: string; by: string }[] = []
  readonly rows = new Rows()
}
