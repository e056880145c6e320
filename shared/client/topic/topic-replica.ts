import { batch, type ReadonlySignal, signal } from '@preact/signals-core'
import type * as z from 'zod/mini'
import type { Keyring } from '../../crypto/keyring.ts'
import { places } from '../../crypto/places.ts'
import { Command } from '../../protocol/commands.ts'
import { HEAD_PIECES, type Head, isHeadKey } from '../../protocol/head.ts'
import { Problem } from '../../protocol/problem.ts'
import type { FromViewer, HeadPiece, QueuedCommand, ToViewer } from '../../protocol/topic-frames.ts'
import { Timer } from '../../support/clock.ts'
import type { Membership } from '../device/membership.ts'
import type { TopicCacheWriter, TopicCopy } from '../platform/offline-cache.ts'
import type { CommandSender } from './command-sender.ts'
import type { Waiting } from './pending.ts'
import { TopicLog } from './topic-log.ts'

/** A runner that seems connected may be asleep. */
const CATCH_UP_MS = 2_000

/** A device's copy of a Topic object: first from its cache, then from the relay's frames. */
export class TopicReplica {
  readonly log: TopicLog
  readonly head: TopicHead
  readonly queue: TopicQueue
  /** Set while one frame changes several signals, so that waiters never see half of it. */
  readonly applying = signal(false)
  readonly delay = signal<Problem | undefined>(undefined)
  /** Set while the runner sends the batches that it held because nobody was watching. */
  readonly isBehind = signal(false)

  readonly #catchUp: Timer
  readonly #sender: CommandSender
  readonly #cache: TopicCacheWriter | undefined
  readonly #previewed: Promise<unknown> | undefined

  constructor(
    id: string,
    { keyring, platform: { cache, clock } }: Membership,
    sender: CommandSender,
    request: (frame: FromViewer) => Promise<unknown>,
  ) {
    this.#catchUp = new Timer(clock)
    this.#sender = sender
    this.#cache = cache?.record(id)
    this.log = new TopicLog(id, keyring, request, (row) => this.#cache?.noteRow(row))
    this.head = new TopicHead(id, keyring)
    this.queue = new TopicQueue(id, keyring)
    this.#previewed = cache?.readTopic(id).then((copy) => copy && this.#preview(copy))
  }

  async receive(frame: ToViewer): Promise<void> {
    if (frame.type === 'live') return this.log.receiveLive(frame.body)
    this.applying.value = true
    try {
      await this.#apply(frame)
    } finally {
      this.applying.value = false
    }
  }

  setBehind(isBehind = false): void {
    this.isBehind.value = isBehind
    if (isBehind) this.#catchUp.restart(CATCH_UP_MS, () => this.setBehind(false))
    else this.#catchUp.stop()
  }

  #preview({ head, rows, queue = [] }: TopicCopy): Promise<unknown> {
    const order = queue.map(({ id }) => id)
    return Promise.all([
      this.head.replace(head),
      this.log.preview(rows),
      this.queue.update(order, queue),
    ])
  }

  async #apply(frame: Exclude<ToViewer, { type: 'live' }>): Promise<void> {
    switch (frame.type) {
      case 'delayed':
        this.delay.value = Problem.from(frame.problem)
        return
      case 'caughtUp':
        return this.setBehind(false)
      case 'welcome': {
        this.setBehind(frame.behind)
        this.delay.value = undefined
        await this.#previewed
        this.#cache?.noteHead(frame.head, { whole: true })
        const order = frame.queue.map(({ id }) => id)
        this.#cache?.noteQueue(order, frame.queue)
        this.#sender.reconcile(order)
        await Promise.all([
          this.head.replace(frame.head),
          this.queue.update(order, frame.queue),
          this.log.welcome(frame.seq, frame.page),
        ])
        return
      }
      case 'batch':
        this.delay.value = undefined
        this.#cache?.noteHead(frame.head)
        await Promise.all([this.head.update(frame.head), this.log.receive(frame.row)])
        this.#cache?.noteSettled(frame.settled)
        await batch(() => {
          this.queue.remove(frame.settled)
          return Promise.all(frame.settled.map((settled) => this.#sender.settle(settled)))
        })
        return
      case 'queue':
        this.#cache?.noteQueue(frame.order, frame.changed)
        this.#sender.reconcile(frame.order)
        await this.queue.update(frame.order, frame.changed)
        return
    }
  }
}

/** The latest value of each piece of a topic's head. */
class TopicHead {
  readonly #topic: string
  readonly #keyring: Keyring
  readonly #value = signal<Head>({})
  readonly #seqs = new Map<string, number>()

  readonly value: ReadonlySignal<Head> = this.#value

  constructor(topic: string, keyring: Keyring) {
    this.#topic = topic
    this.#keyring = keyring
  }

  replace(pieces: readonly HeadPiece[]): Promise<void> {
    this.#seqs.clear()
    return this.#merge({}, pieces)
  }

  async update(pieces: readonly HeadPiece[]): Promise<void> {
    if (pieces.length > 0) await this.#merge(this.#value.peek(), pieces)
  }

  async #merge(base: Head, pieces: readonly HeadPiece[]): Promise<void> {
    const opened = await Promise.all(pieces.map((piece) => this.#open(piece)))
    this.#value.value = Object.assign({}, base, ...opened)
  }

  async #open({ key, seq, body }: HeadPiece): Promise<Head> {
    if (!isHeadKey(key) || seq < (this.#seqs.get(key) ?? 0)) return {}
    const schema: z.ZodMiniType = HEAD_PIECES[key]
    const value = await this.#keyring.tryOpen(places.head(this.#topic, key, seq), body, schema)
    if (value === undefined) return {}
    this.#seqs.set(key, seq)
    return { [key]: value }
  }
}

/** The commands that the relay holds for the runner, from every device, decrypted. */
class TopicQueue {
  readonly #topic: string
  readonly #keyring: Keyring
  readonly #waiting = signal<readonly Waiting[]>([])

  readonly waiting: ReadonlySignal<readonly Waiting[]> = this.#waiting

  constructor(topic: string, keyring: Keyring) {
    this.#topic = topic
    this.#keyring = keyring
  }

  async update(order: readonly string[], changed: readonly QueuedCommand[]): Promise<void> {
    const opened = await Promise.all(
      changed.map(async ({ id, state, body }) => {
        const command = await this.#keyring.tryOpen(places.command(this.#topic, id), body, Command)
        return command ? [{ id, state, command }] : []
      }),
    )
    const known = new Map([...this.#waiting.peek(), ...opened.flat()].map((one) => [one.id, one]))
    this.#waiting.value = order.flatMap((id) => known.get(id) ?? [])
  }

  remove(settled: readonly { id: string }[]): void {
    if (settled.length === 0) return
    this.#waiting.value = this.#waiting.peek().filter(({ id }) => !settled.some((s) => s.id === id))
  }
}
