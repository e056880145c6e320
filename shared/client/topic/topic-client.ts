import { computed, type ReadonlySignal } from '@preact/signals-core'
import { namedIn } from '../../attachments/tokens.ts'
import { newId } from '../../crypto/secrets.ts'
import { type Link, type LinkState, quotaOf } from '../../link/link.ts'
import { persistently, untilOrEnded } from '../../link/waiting.ts'
import type { Attachment } from '../../protocol/attachment.ts'
import {
  type Action,
  type ActionOf,
  type Command,
  promptTooLarge,
} from '../../protocol/commands.ts'
import type { BlobRef, Body } from '../../protocol/content.ts'
import type { ControlName, ControlParams, ControlResult } from '../../protocol/controls.ts'
import type { Approval, FormValues } from '../../protocol/entries.ts'
import type { Head } from '../../protocol/head.ts'
import { LIMITS } from '../../protocol/limits.ts'
import { loadResults } from '../../protocol/load-results.ts'
import { Problem } from '../../protocol/problem.ts'
import { type FromViewer, type Part, ToViewer } from '../../protocol/topic-frames.ts'
import { unlessAborted } from '../../support/abort.ts'
import { type Bytes, fromUtf8, toUtf8 } from '../../support/bytes.ts'
import { optionFor, parseTypedAnswer } from '../../transcript/answers.ts'
import type { Item, ItemOf } from '../../transcript/items.ts'
import type { Membership } from '../device/membership.ts'
import { revokedRunner, stoppedHead } from '../workspace/revoked-runner.ts'
import { CommandSender, type Sent } from './command-sender.ts'
import type { Outbox, OutboxEntry } from './outbox.ts'
import {
  newPrompt,
  type PendingAnswer,
  type PendingCommand,
  type PendingPrompt,
  type PromptOptions,
  pendingAnswers,
  pendingCommands,
  pendingPrompts,
  reworded,
} from './pending.ts'
import { TopicReplica } from './topic-replica.ts'
import type { UploadOptions } from './upload.ts'

export interface TopicAddress {
  readonly id: string
  readonly runner: string
}

/** One topic, kept up to date over its own socket. Get one from `RelayClient.openTopic`. */
export class TopicClient {
  readonly id: string
  readonly runner: string
  readonly state: ReadonlySignal<LinkState>
  readonly head: ReadonlySignal<Head>
  /** The part of the transcript that is loaded, oldest first. */
  readonly items: ReadonlySignal<readonly Item[]>
  readonly hasOlder: ReadonlySignal<boolean>
  /** How many rows of the log did not open, and are left out of `items`. */
  readonly unreadable: ReadonlySignal<number>
  /** Every command that waits, at the relay or in the outbox. Offline, as it was last known. */
  readonly waitingCommands: ReadonlySignal<readonly PendingCommand[]>
  /** At most one for each approval. */
  readonly waitingAnswers: ReadonlySignal<readonly PendingAnswer[]>
  readonly pending: ReadonlySignal<readonly PendingPrompt[]>
  /** Set while a limit of the relay's Cloudflare plan delays the transcript. */
  readonly delay: ReadonlySignal<Problem | undefined>

  readonly #membership: Membership
  readonly #outbox: Outbox
  readonly #link: Link<ToViewer, FromViewer>
  readonly #replica: TopicReplica
  readonly #sender: CommandSender
  readonly #isRevoked: (runner: string) => boolean
  #isHidden = false

  constructor(
    { id, runner }: TopicAddress,
    membership: Membership,
    outbox: Outbox,
    isRevoked: (runner: string) => boolean = () => false,
  ) {
    const request = (frame: FromViewer): Promise<unknown> => this.#link.request(frame)
    this.id = id
    this.runner = runner
    this.#membership = membership
    this.#outbox = outbox
    this.#isRevoked = isRevoked
    this.#sender = new CommandSender(id, membership, outbox, {
      request,
      isOnline: () => this.#link.isOnline.peek(),
      retryLater: (problem) => this.#link.drop(problem),
    })
    this.#replica = new TopicReplica(id, membership, this.#sender, request)
    const { log, head, delay } = this.#replica
    this.#link = membership.viewerLink(`/topics/${id}`, {
      incoming: ToViewer,
      hello: (): FromViewer => ({ type: 'hello', after: log.cursor }),
      receive: (frame) => this.#replica.receive(frame),
      online: () => {
        if (this.#isHidden) this.setHidden(true)
        this.#sender.resend()
        void log.catchUp()
      },
    })
    this.state = this.#link.state
    this.delay = computed(() => quotaOf(this.state.value) ?? delay.value)
    this.head = computed(() =>
      isRevoked(runner) ? stoppedHead(head.value.value) : head.value.value,
    )
    this.items = log.items
    this.hasOlder = log.hasOlder
    this.unreadable = log.unreadable
    this.waitingCommands = computed(() => this.#findWaiting())
    this.waitingAnswers = computed(() =>
      pendingAnswers(this.waitingCommands.value, outbox.entries.value),
    )
    this.pending = computed(() => pendingPrompts(this.waitingCommands.value))
    const stopSending = outbox.entries.subscribe(() => this.#sender.flush())
    this.state.subscribe((state) => {
      if (state.phase !== 'ended') return
      stopSending()
      this.#replica.setBehind(false)
      this.#sender.abandon(state.problem)
    })
  }

  /** Resolves once the head and the newest rows are loaded. */
  async ready(signal?: AbortSignal): Promise<void> {
    const { log, isBehind } = this.#replica
    await this.until(
      () => this.#link.isOnline.value && log.caughtUp.value && !isBehind.value,
      signal,
    )
  }

  /** Waits for `read`, which looks at this topic's signals, to give a value. */
  until<T>(read: () => T, signal?: AbortSignal): ReturnType<typeof untilOrEnded<T | false>> {
    return untilOrEnded(this, () => !this.#replica.applying.value && read(), signal)
  }

  /** Puts a command in the outbox, from where it reaches the runner exactly once. */
  send(action: Action, options: Pick<OutboxEntry, 'first' | 'replaces'> = {}): Sent {
    if (this.#isRevoked(this.runner)) throw revokedRunner()
    const command: Command = { runner: this.runner, by: this.#membership.device, action }
    if (toUtf8(JSON.stringify(command)).length > LIMITS.commandBytes) {
      throw promptTooLarge()
    }
    const sentAt = this.#membership.platform.clock.now()
    return this.#sender.post({ id: newId(), topic: this.id, sentAt, command, ...options })
  }

  prompt(text: string, { attachments, now }: PromptOptions = {}): Sent {
    const prompt = newPrompt(text, attachments)
    return now ? this.#sendNow(prompt) : this.send(prompt)
  }

  /** Uploads a file for a prompt to come, waiting out any loss of the connection. */
  async attach(name: string, data: Blob, options: UploadOptions = {}): Promise<Attachment> {
    const put = (part: Part): Promise<unknown> =>
      persistently(this, () => this.#link.request({ type: 'putPart', part }), options.signal)
    // Loaded here, so that a page paints without it.
    const { uploadAttachment } = await import('./upload.ts')
    return uploadAttachment(
      { topic: this.id, keyring: this.#membership.keyring, put },
      name,
      data,
      options,
    )
  }

  /** Replaces the answer that waits for this approval, unless that one has gone to the runner. */
  answer(approval: string, option: string, values?: FormValues): Sent {
    const earlier = this.waitingAnswers.peek().find((answer) => answer.approval === approval)
    return this.send(
      { type: 'answer', approval, option, ...(values && { values }) },
      { replaces: earlier?.id },
    )
  }

  /**
   * Sends text that was typed while the approval `shown` was on screen. "Yes", "no" and the like
   * answer that approval, and anything else is a prompt.
   */
  reply(
    text: string,
    shown: Approval | undefined,
    attachments: readonly Attachment[] = [],
  ): { answer?: Sent; prompt?: Sent } {
    const typed = shown && parseTypedAnswer(text)
    if (!shown || !typed) return { prompt: this.prompt(text, { attachments }) }
    const option = optionFor(shown, typed.choice)
    if (!option) {
      throw new Problem(
        'invalid',
        `This approval has no "${typed.choice}". Pick one of its options.`,
      )
    }
    const answer = this.answer(shown.id, option.id)
    if (!typed.prompt) return { answer }
    const prompt = newPrompt(typed.prompt, namedIn(typed.prompt, attachments))
    return { answer, prompt: this.send(prompt, { first: true }) }
  }

  /**
   * Has the runner do something in this topic, and resolves with the result once it has. `signal`
   * takes the command back, unless the runner has it already.
   */
  async control<Name extends ControlName>(
    name: Name,
    params: ControlParams<Name>,
    signal?: AbortSignal,
  ): Promise<ControlResult<Name>> {
    signal?.throwIfAborted()
    const { id, settled } = this.send({ type: 'control', name, params })
    const value = await this.unlessTakenBack(id, settled, signal)
    return (await loadResults()).controlResult(name, value)
  }

  /** Cancels the turn that is under way now, never a later one. */
  cancel(): Sent {
    const turn = this.head.peek().card?.turn
    if (!turn) throw new Problem('conflict', 'No turn is running, so there is nothing to cancel.')
    return this.send({ type: 'cancel', turn })
  }

  /**
   * Takes back a command that waits. Fails if the runner has taken it. If only the relay can tell
   * and cannot be asked, it fails as `offline`, and a command of this device is `withdrawing`.
   */
  withdraw(id: string): Promise<void> {
    return this.#sender.withdraw(id)
  }

  /**
   * Replaces a pending prompt's text under a new id, keeping its place in the queue. If the runner
   * has already taken the prompt, the edit is refused and stays in `pending`.
   */
  edit({ id, prompt, state }: PendingPrompt, text: string): Sent {
    if (state !== 'refused') return this.send(reworded(prompt, text), { replaces: id })
    const sent = this.send(reworded(prompt, text))
    this.withdraw(id).catch(() => {})
    return sent
  }

  /** Stops the turn under way, and runs this pending prompt next, under a new id. */
  async hurry({ id, prompt }: PendingPrompt): Promise<Sent> {
    await this.#sender.withdrawAtRelay(id)
    return this.#sendNow(prompt)
  }

  /** Waits for the end of the turn that the prompt `turn` started. */
  turnEnd(turn: string, signal?: AbortSignal): Promise<ItemOf<'turnEnd'>> {
    const isEnd = (item: Item): item is ItemOf<'turnEnd'> =>
      item.kind === 'turnEnd' && item.turn === turn
    return this.until(() => this.items.value.findLast(isEnd), signal)
  }

  /** Loads one more page of the past. */
  loadOlder(signal?: AbortSignal): Promise<void> {
    return persistently(this, () => this.#replica.log.loadOlder(), signal)
  }

  async loadAll(signal?: AbortSignal): Promise<void> {
    await this.ready(signal)
    while (this.hasOlder.peek()) await this.loadOlder(signal)
  }

  async readBlob(blob: BlobRef, signal?: AbortSignal): Promise<Bytes> {
    const { readBlob } = await import('./blobs.ts')
    return readBlob(this.#membership.keyring, this.id, blob, (frame) =>
      persistently(this, () => this.#link.request(frame), signal),
    )
  }

  /** The whole of a body, fetched if the log has only its beginning. */
  async readBody({ text, whole }: Body, signal?: AbortSignal): Promise<string> {
    return whole ? fromUtf8(await this.readBlob(whole, signal)) : text
  }

  /** @internal Waits for `work`. If `signal` aborts first, takes back the command `id`. */
  async unlessTakenBack<T>(id: string, work: Promise<T>, signal?: AbortSignal): Promise<T> {
    try {
      return await unlessAborted(work, signal)
    } catch (error) {
      // If it cannot be taken back, it stays in `waitingCommands`.
      if (signal?.aborted) this.withdraw(id).catch(() => {})
      throw error
    }
  }

  /** @internal */
  setHidden(hidden: boolean): void {
    this.#isHidden = hidden
    this.#link.send({ type: 'hidden', hidden })
  }

  /** @internal */
  probe(): void {
    this.#link.probe()
  }

  /** @internal Asks again for missed rows, since offloaded ones need the runner online. */
  catchUp(): void {
    void this.#replica.log.catchUp()
  }

  /** @internal The key has changed, so the runner will refuse what still waits. */
  reseal(): void {
    if (this.#link.isOnline.peek()) this.#sender.resend()
  }

  /** @internal */
  disconnect(): void {
    this.#link.close()
  }

  #findWaiting(): PendingCommand[] {
    const dequeued = this.#sender.dequeued.value
    const entries = this.#outbox.entries.value.filter(
      ({ id, topic, refusal }) => topic === this.id && (refusal || !dequeued.includes(id)),
    )
    const queue = this.#replica.queue.waiting.value
    if (this.#link.isOnline.value) return pendingCommands(this.id, queue, entries)
    // The queue is out of date. The outbox and the transcript may know that a command has left it.
    const hasLeft = ({ id, by, state }: PendingCommand): boolean =>
      (this.#outbox.isShared && by.id === this.#membership.device.id && !this.#outbox.find(id)) ||
      (state !== 'refused' &&
        this.items.value.some((item) => item.kind === 'human' && item.turn === id))
    return pendingCommands(this.id, queue, entries).filter((command) => !hasLeft(command))
  }

  /** The prompt goes first, so that no other is taken when the turn ends. */
  #sendNow(prompt: ActionOf<'prompt'>): Sent {
    const sent = this.send(prompt, { first: true })
    if (this.head.peek().card?.turn) this.cancel()
    return sent
  }
}
