import { batch, signal } from '@preact/signals-core'
import { Problem } from '../../protocol/problem.ts'
import type { FromViewer, ToViewer } from '../../protocol/topic-frames.ts'
import type { Membership } from '../device/membership.ts'
import type { TopicCacheWriter, TopicCopy } from '../platform/offline-cache.ts'
import type { CommandSender } from './command-sender.ts'
import { TopicHead } from './topic-head.ts'
import { TopicLog } from './topic-log.ts'
import { TopicQueue } from './topic-queue.ts'

/** A device's copy of a Topic object: first from its cache, then from the relay's frames. */
export class TopicReplica {
  readonly log: TopicLog
  readonly head: TopicHead
  readonly queue: TopicQueue
  /** Set while one frame changes several signals, so that waiters never see half of it. */
  readonly applying = signal(false)
  readonly delay = signal<Problem | undefined>(undefined)

  readonly #sender: CommandSender
  readonly #cache: TopicCacheWriter | undefined
  readonly #previewed: Promise<unknown> | undefined

  constructor(
    id: string,
    { keyring, platform: { cache } }: Membership,
    sender: CommandSender,
    request: (frame: FromViewer) => Promise<unknown>,
  ) {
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
      case 'welcome': {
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
