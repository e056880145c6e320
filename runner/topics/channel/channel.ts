import { signal } from '@preact/signals-core'
import type { Membership } from '../../../shared/client/device/membership.ts'
import type { Command } from '../../../shared/protocol/commands.ts'
import type { BlobRef } from '../../../shared/protocol/content.ts'
import type { Delta, Entry } from '../../../shared/protocol/entries.ts'
import { epochOf } from '../../../shared/protocol/primitives.ts'
import { isProblem, messageOf, Problem, toProblemData } from '../../../shared/protocol/problem.ts'
import type { SealedCommand } from '../../../shared/protocol/topic-frames.ts'
import type { Bytes } from '../../../shared/support/bytes.ts'
import { Timer } from '../../../shared/support/clock.ts'
import { until } from '../../../shared/support/until.ts'
import { Journal } from '../journal/journal.ts'
import type { Volume } from '../journal/volume.ts'
import { openCommand } from './open-command.ts'
import { Recorder } from './recorder.ts'
import { TopicSocket } from './topic-socket.ts'

/** A command that has opened, and has not been seen before. */
export interface Order extends Command {
  readonly id: string
}

export interface ChannelOwner {
  /** Must `take` and `settle` the order through the recorder. */
  obey(order: Order): Promise<void>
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

const ALREADY_TAKEN = new Problem(
  'conflict',
  'The runner had already started this when it stopped, and will not run it again.',
)

/** The runner's end of one Topic object: a journal going up, and commands coming down once each. */
export class Channel {
  readonly id: string
  readonly recorder: Recorder
  readonly #deps: ChannelDeps
  readonly #owner: ChannelOwner
  readonly #journal: Journal
  readonly #idle: Timer
  readonly #inHand = new Set<string>()
  readonly #drained = signal(true)
  #socket: TopicSocket | undefined
  /** Turns under way or about to be. While there are any, prompts stay in the relay's queue. */
  #holds = 0
  #takesOrders = true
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

  /** Connects, or checks the connection: commands are waiting. */
  wake(): void {
    if (this.#socket?.isOnline === false) this.#socket.probe()
    this.#connect()
  }

  probe(): void {
    this.#socket?.probe()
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
    await until(() => this.#drained.value, signal)
  }

  /** Leaves prompts with the relay, where they can still be edited, until `work` is done. */
  holdPrompts(work: () => Promise<void>): Promise<void> {
    if (this.#holds === 0) this.#socket?.send({ type: 'unclaim' })
    return this.#withoutClaim(work)
  }

  /** Leaves further commands in the relay's queue, for the next start. */
  refuseOrders(): void {
    this.#takesOrders = false
  }

  /**
   * A newer runner has taken over. Last words go out only on the socket that is open now, since one
   * that it has closed means that it has ended the turn itself. A journal that it shares is let be.
   */
  giveWay({ ownsJournals }: { ownsJournals: boolean }): void {
    this.#closed = true
    this.#ownsJournal = ownsJournals
    this.#socket?.closeWithSocket()
    if (!ownsJournals) this.recorder.stop()
  }

  close(): void {
    this.refuseOrders()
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
      command: (command) => this.#receive(command),
      diverged: () => {
        this.recorder.setHead(this.recorder.head)
        this.recorder.setAlerts(this.recorder.alerts)
      },
      online: () => this.#claim(),
      drained: () => {
        this.#drained.value = true
        this.#compactOver(COMPACT_BYTES)
      },
    })
    return this.#socket
  }

  #closeIfIdle(): void {
    if (this.#owner.isActive() || this.#inHand.size > 0 || !this.#drained.peek()) this.#connect()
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

  #claim(): void {
    if (this.#takesOrders && this.#holds === 0) this.#socket?.send({ type: 'claim' })
  }

  async #receive(sealed: SealedCommand): Promise<void> {
    const { id, lane, body } = sealed
    try {
      const command = await openCommand(this.#deps.membership, this.id, sealed)
      if (this.#inHand.has(id) || !this.#takesOrders) return
      // The relay keeps a command's first outcome, so this counts only if a crash lost that one.
      if (this.recorder.hasTaken(id)) throw ALREADY_TAKEN
      const obey = (): Promise<void> => this.#obey({ ...command, id })
      void (lane === 'prompt' ? this.#withoutClaim(obey) : obey())
    } catch (error) {
      // Its key could not be fetched. The next socket brings the command again.
      if (isProblem(error, 'offline')) throw error
      if (isProblem(error, 'staleEpoch')) {
        this.#socket?.send({ type: 'stale', id, epoch: epochOf(body) })
      } else {
        this.#refuse(id, error)
      }
      if (lane === 'prompt') this.#claim()
    }
  }

  /** Or a relay could earn a sealed refusal with a spoilt copy, and have the real one obeyed. */
  #refuse(id: string, error: unknown): void {
    if (this.#inHand.has(id)) return
    const isRepeat = this.recorder.hasTaken(id)
    if (!isRepeat) this.recorder.take(id)
    this.recorder.settle(id, { problem: toProblemData(isRepeat ? ALREADY_TAKEN : error) })
  }

  async #obey(order: Order): Promise<void> {
    this.#inHand.add(order.id)
    try {
      await this.#owner.obey(order)
    } catch (error) {
      this.recorder.take(order.id)
      this.recorder.settle(order.id, { problem: toProblemData(error) })
      this.recorder.flush()
    } finally {
      this.#inHand.delete(order.id)
    }
  }

  async #withoutClaim(work: () => Promise<void>): Promise<void> {
    this.#holds++
    try {
      await work()
    } finally {
      this.#holds--
      this.#claim()
    }
  }
}
