import * as z from 'zod/mini'
import type { Keyring } from '../../shared/crypto/keyring.ts'
import { places } from '../../shared/crypto/places.ts'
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
  /** The bodies seen at each place, of which there should be one. */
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

  /** The turn of each end that was written, though a reader shows one end for a turn. */
  async turnsEnded(keyring: Keyring): Promise<string[]> {
    const opened = [...this.seen].map(([place, [body]]) => {
      const [, topic, seq] = /topics\/(.+)\/viewer row (\d+)$/.exec(place)
      return keyring.open(places.row(topic, Number(seq)), body, z.array(z.unknown()))
    })
    const entries = (await Promise.all(opened)).flat()
    return entries.filter(({ kind }) => kind === 'turnEnd').map(({ turn }) => turn)
  }

  #read(topic: string, text: string) {
    JSON.parse(text, (key, value) => {
      if (key === 'row' || key === 'rows') for (const row of [value].flat()) this.#note(topic, row)
      return value
    })
  }

  #note(topic: string, { seq, body }: Row) {
    const place = `${topic} row ${seq}`
    this.seen.set(place, (this.seen.get(place) ?? new Set<string>()).add(body))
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
