import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { Recorder } from '../../../runner/topics/channel/recorder.ts'
import { CREATED_HERE, TopicSocket } from '../../../runner/topics/channel/topic-socket.ts'
import { Journal } from '../../../runner/topics/journal/journal.ts'
import { diskVolume } from '../../../runner/topics/journal/volume.ts'
import type { Membership } from '../../../shared/client/device/membership.ts'
import { newId } from '../../../shared/crypto/secrets.ts'
import type { Entry } from '../../../shared/protocol/entries.ts'
import { deferred } from '../../../shared/support/deferred.ts'

/** A finished tool call, which is 200 bytes of JSON where `item` and `at` come from a recorder. */
export function toolCall(position: { item: number; at: number }): Entry {
  return {
    kind: 'tool',
    ...position,
    title: 'Read Counter.class.st',
    category: 'read',
    status: 'completed',
    content: [{ type: 'text', body: { text: 'increment  count := count+1' } }],
  }
}

/** A new topic that is written by the runner's own recorder, journal and socket, with no agent. */
export class Feed {
  readonly id = newId()
  readonly runner: string
  readonly #journal: Journal
  readonly #recorder: Recorder
  readonly #socket: TopicSocket
  #drained = deferred<void>()

  private constructor(membership: Membership, dir: string) {
    this.runner = membership.device.id
    this.#journal = new Journal(diskVolume(join(dir, 'feeds')), this.id)
    this.#journal.append({ local: { [CREATED_HERE]: true } }, true)
    this.#recorder = new Recorder(this.#journal, membership.platform.clock, {
      journaled: () => this.#socket.pump(),
      recorded() {},
      report: (message) => this.#drained.reject(new Error(message)),
    })
    this.#socket = new TopicSocket(this.id, membership, this.#journal, {
      drained: () => this.#drained.resolve(),
      async command() {},
      diverged() {},
      online() {},
      watched() {},
    })
  }

  static async start(membership: Membership, dir: string) {
    const feed = new Feed(membership, dir)
    const card = { title: 'Fed', agent: 'none', createdAt: Date.now(), packages: [], approvals: [] }
    feed.#recorder.setHead({ card: { ...card, status: 'working' } })
    await feed.#save()
    return feed
  }

  get lastSeq() {
    return this.#journal.lastSeq
  }

  /** As when an agent never pauses: a batch closes when it is full. */
  async flood(entries: number) {
    for (let written = 0; written < entries; written++) {
      const before = this.lastSeq
      this.#write()
      this.#recorder.flushIfFull()
      if (this.lastSeq > before) await nextTurn()
    }
    await this.#save()
  }

  /** Ends the log with a full row. */
  async fillRow() {
    for (const before = this.lastSeq; this.lastSeq === before; this.#recorder.flushIfFull()) {
      this.#write()
    }
    await this.#save()
  }

  /** As when an agent pauses after each entry, which then has a row to itself. */
  async trickle(entries: number) {
    for (let written = 0; written < entries; written++) {
      this.#write()
      await this.#save()
    }
  }

  /** As when old calls report late. */
  async update(calls: readonly { item: number; at: number }[]) {
    for (const { item, at } of calls) {
      this.#recorder.write(toolCall({ item, at }))
      this.#recorder.flushIfFull()
    }
    await this.#save()
  }

  stop() {
    this.#recorder.stop()
    this.#socket.close()
  }

  #write() {
    this.#recorder.write(toolCall(this.#recorder.position()))
  }

  async #save() {
    this.#recorder.flush()
    while (this.#journal.acknowledged < this.lastSeq) {
      this.#drained = deferred()
      await this.#drained.promise
    }
  }
}
