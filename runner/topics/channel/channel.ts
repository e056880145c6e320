import { signal } from '@preact/signals-core'
import type { Membership } from '../../../shared/client/device/membership.ts'
import type { BlobRef } from '../../../shared/protocol/content.ts'
import type { Delta, Entry } from '../../../shared/protocol/entries.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import type { FromTopicRunner, SealedCommand } from '../../../shared/protocol/topic-frames.ts'
import type { Bytes } from '../../../shared/support/bytes.ts'
import { Timer } from '../../../shared/support/clock.ts'
import { until } from '../../../shared/support/until.ts'
import { Journal } from '../journal/journal.ts'
import type { Volume } from '../journal/volume.ts'
import { Recorder } from './recorder.ts'
import { TopicSocket } from './topic-socket.ts'

interface ChannelOwner {
  command(command: SealedCommand): Promise<void>
  /** The socket has opened, for the first time or after a break. */
  online(): void
  /** A device has begun to show the topic. What the owner writes now is sent at once. */
  watched(): void
  /** Sees each entry as it is written. */
  recorded(entry: Entry): void
  /** Keeps the socket open though there is nothing to send. */
  isActive(): boolean
}

export interface ChannelDeps {
  readonly membership: Membership
  readonly volume: Volume
  report(message: string): void
}

const IDLE_SOCKET_MS = 5 * 60_000
const COMPACT_BYTES = 1024 * 1024

/** Joins a topic's journal to the relay. Its socket opens on demand, and closes when idle. */
export class Channel {
  readonly id: string
  readonly recorder: Recorder
  readonly #deps: ChannelDeps
  readonly #owner: ChannelOwner
  readonly #journal: Journal
  readonly #idle: Timer
  readonly #drained = signal(true)
  #socket: TopicSocket | undefined
  #closed = false
  #ownsJournal = true

  constructor(id: string, deps: ChannelDeps, owner: ChannelOwner) {
    const { clock } = deps.membership.platform
    this.id = id
    this.#deps = deps
    this.#owner = owner
    this.#journal = new Journal(deps.volume, id)
    this.#idle = new Timer(clock)
    this.recorder = new Recorder(this.#journal, clock, {
      journaled: () => this.#sendPending(),
      recorded: (entry) => owner.recorded(entry),
      report: deps.report,
    })
    this.#sendPending()
  }

  /** Called when commands are waiting at the relay. Connects, or retries at once if offline. */
  wake(): void {
    if (this.#socket?.isOnline === false) this.#socket.probe()
    this.#connect()
  }

  probe(): void {
    this.#socket?.probe()
  }

  /** Dropped if the socket is not open. */
  send(frame: FromTopicRunner): void {
    this.#socket?.send(frame)
  }

  sendLive(delta: Delta): void {
    this.#connect()?.sendLive(delta)
  }

  readBlob(blob: BlobRef, signal: AbortSignal): Promise<Bytes> {
    const socket = this.#connect()
    return socket?.readBlob(blob, signal) ?? Promise.reject(new Error('The topic was closed.'))
  }

  /** Resolves when the relay has all that has been recorded. */
  async drain(signal: AbortSignal): Promise<void> {
    this.recorder.flush()
    this.#socket?.sendAll()
    await until(() => this.#drained.value, signal)
  }

  /**
   * A newer runner has taken over. Final entries go out only on the socket that is open now: if
   * that has closed, the newer runner has ended the turn itself. A journal that both share is left
   * alone.
   */
  giveWay({ ownsJournals }: { ownsJournals: boolean }): void {
    this.#closed = true
    this.#ownsJournal = ownsJournals
    this.#socket?.closeWithSocket()
    if (!ownsJournals) this.recorder.stop()
  }

  close(): void {
    this.recorder.flush()
    this.recorder.stop()
    this.#closed = true
    this.#disconnect()
  }

  /** Closes, and forgets the topic. */
  erase(): void {
    this.close()
    this.#journal.remove()
  }

  #sendPending(): void {
    if (this.#journal.acknowledged === this.#journal.lastSeq) return
    this.#drained.value = false
    this.#connect()?.pump()
  }

  #connect(): TopicSocket | undefined {
    if (this.#closed) return this.#socket
    this.#idle.startIfIdle(IDLE_SOCKET_MS, () => this.#closeIfIdle())
    this.#socket ??= new TopicSocket(this.id, this.#deps.membership, this.#journal, {
      command: (command) => this.#owner.command(command),
      diverged: () => {
        this.recorder.setHead(this.recorder.head)
        this.recorder.setAlerts(this.recorder.alerts)
      },
      online: () => this.#owner.online(),
      watched: () => {
        this.#owner.watched()
        this.recorder.flush()
      },
      drained: () => {
        this.#drained.value = true
        this.#compactOver(COMPACT_BYTES)
      },
    })
    return this.#socket
  }

  #closeIfIdle(): void {
    if (this.#owner.isActive() || !this.#drained.peek()) this.#connect()
    else this.#disconnect()
  }

  #disconnect(): void {
    this.#idle.stop()
    this.#socket?.close()
    this.#socket = undefined
    if (this.#drained.peek()) this.#compactOver(0)
  }

  #compactOver(bytes: number): void {
    try {
      if (this.#ownsJournal && this.#journal.slack > bytes) this.#journal.compact()
    } catch (error) {
      this.#deps.report(`Cannot shorten a journal: ${messageOf(error)}`)
    }
  }
}
