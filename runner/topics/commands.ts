import type * as z from 'zod/mini'
import { listDevices } from '../../shared/client/device/devices.ts'
import type { Membership } from '../../shared/client/device/membership.ts'
import { places } from '../../shared/crypto/places.ts'
import { type ActionOf, Command, laneOf, type Outcome } from '../../shared/protocol/commands.ts'
import {
  CONTROLS,
  type ControlName,
  type ControlParams,
  isControlName,
} from '../../shared/protocol/controls.ts'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { type Author, epochOf } from '../../shared/protocol/primitives.ts'
import { isProblem, Problem, parseOrRefuse, toProblemData } from '../../shared/protocol/problem.ts'
import type { SealedCommand } from '../../shared/protocol/topic-frames.ts'
import { toUtf8 } from '../../shared/support/bytes.ts'
import type { Approvals } from './approvals.ts'
import type { Channel } from './channel/channel.ts'
import type { Recorder } from './channel/recorder.ts'
import type { TopicFeature } from './feature.ts'
import type { TopicSetup } from './setup.ts'
import type { Turns } from './turns.ts'

interface Parts {
  readonly membership: Membership
  readonly channel: Channel
  readonly setup: TopicSetup
  readonly turns: Turns
  readonly approvals: Approvals
  features(): readonly TopicFeature[]
}

const ALREADY_TAKEN = new Problem(
  'conflict',
  'The runner had already started this when it stopped, and will not run it again.',
)

const unknownControl = (): Problem =>
  new Problem('version', 'This runner is too old for that. Update it.')

/**
 * Runs each command that devices send to a topic, at most once. Only this class takes a command
 * (journals that it must never run again) and settles it (journals its outcome for the sender).
 */
export class CommandHandler {
  readonly #parts: Parts
  readonly #recorder: Recorder
  readonly #running = new Set<string>()
  /** Turns under way or about to be. While there are any, prompts stay in the relay's queue. */
  #holds = 0
  #closed = false
  /** A prompt or a control can arrive while its topic is still being created, and waits for this. */
  #creating: Promise<unknown> = Promise.resolve()

  constructor(parts: Parts) {
    this.#parts = parts
    this.#recorder = parts.channel.recorder
  }

  get isBusy(): boolean {
    return this.#running.size > 0
  }

  /** Asks the relay for the next prompt, if the topic is free to run one. */
  claim(): void {
    if (!this.#closed && this.#holds === 0) this.#parts.channel.send({ type: 'claim' })
  }

  /** Leaves prompts with the relay, where they can still be edited, until `work` is done. */
  holdPrompts(work: () => Promise<void>): Promise<void> {
    if (this.#holds === 0) this.#parts.channel.send({ type: 'unclaim' })
    return this.#withoutClaim(work)
  }

  /** Leaves further commands in the relay's queue, for the runner's next start. */
  close(): void {
    this.#closed = true
  }

  /** Resolves once the command has started, so that an answer or a cancel never waits for a turn. */
  async receive(sealed: SealedCommand): Promise<void> {
    const { membership, channel } = this.#parts
    const { id, lane, body } = sealed
    try {
      const command = await openCommand(membership, channel.id, sealed)
      if (this.#running.has(id) || this.#closed) return
      // The relay keeps a command's first outcome, so this refusal shows only if a crash lost that.
      if (this.#recorder.hasTaken(id)) throw ALREADY_TAKEN
      const run = (): Promise<void> => this.#run(id, command)
      void (lane === 'prompt' ? this.#withoutClaim(run) : run())
    } catch (error) {
      // Its key could not be fetched. The next socket brings the command again.
      if (isProblem(error, 'offline')) throw error
      if (isProblem(error, 'staleEpoch')) channel.send({ type: 'stale', id, epoch: epochOf(body) })
      else this.#refuse(id, error)
      if (lane === 'prompt') this.claim()
    }
  }

  async #run(id: string, command: Command): Promise<void> {
    this.#running.add(id)
    try {
      await this.#dispatch(id, command)
    } catch (error) {
      this.#finish(id, { problem: toProblemData(error) })
      this.#recorder.flush()
    } finally {
      this.#running.delete(id)
    }
  }

  async #dispatch(id: string, { action, by }: Command): Promise<void> {
    const { setup, turns, approvals, features } = this.#parts
    const recorder = this.#recorder
    let value: unknown
    switch (action.type) {
      case 'prompt':
        await this.#creating
        // The command is settled in the same journal step that starts its turn.
        return turns.run({ ...action, id, by }, () => this.#finish(id, {}))
      case 'create': {
        const creating = setup.create(action.draft)
        this.#creating = creating.catch(() => {})
        await creating
        break
      }
      case 'answer':
        approvals.answer(action.approval, action.option, by, action.values)
        break
      case 'cancel':
        turns.cancel(action.turn)
        break
      case 'control':
        // A control can have effects outside the journal, so a crash must not let it run again.
        recorder.take(id)
        await Promise.all([this.#creating, recorder.commit()])
        value = await runControl(features(), action, by)
        break
    }
    this.#finish(id, { value })
    // With a commit, the waiting agent gets its answer before the batch is sent. A commit fails
    // only if the topic has closed.
    if (action.type === 'answer') recorder.commit().catch(() => {})
    else recorder.flush()
  }

  #finish(id: string, outcome: Outcome): void {
    this.#recorder.take(id)
    this.#recorder.settle(id, outcome)
  }

  /**
   * A refused command counts as taken. Otherwise a relay could send a damaged copy, show the sender
   * the refusal, and then have the real command run.
   */
  #refuse(id: string, error: unknown): void {
    if (this.#running.has(id)) return
    const isRepeat = this.#recorder.hasTaken(id)
    if (!isRepeat) this.#recorder.take(id)
    this.#recorder.settle(id, { problem: toProblemData(isRepeat ? ALREADY_TAKEN : error) })
  }

  async #withoutClaim(work: () => Promise<void>): Promise<void> {
    this.#holds++
    try {
      await work()
    } finally {
      this.#holds--
      this.claim()
    }
  }
}

/** Opens a command that a device sealed for this runner, topic and id under the current key. */
async function openCommand(
  membership: Membership,
  topic: string,
  { id, lane, body }: SealedCommand,
): Promise<Command> {
  const { keyring, device } = membership
  const command = await keyring.open(places.command(topic, id), body, Command)
  if (epochOf(body) < keyring.epoch) {
    if (await isRevoked(membership, command.by.id)) {
      throw new Problem(
        'forbidden',
        'The device that sent this has been revoked. Send it from another.',
      )
    }
    throw new Problem('staleEpoch', 'The command was sealed under a key that has been retired.')
  }
  if (command.runner !== device.id || laneOf(command.action) !== lane) {
    throw new Problem('forbidden', 'The command was not meant for this runner, and was ignored.')
  }
  return command
}

/** A revoked device cannot seal its commands again, so they must not be left waiting for that. */
export async function isRevoked(membership: Membership, sender: string): Promise<boolean> {
  // Without the list we cannot tell. Failing as `offline` makes the relay send the command again.
  const devices = await listDevices(membership).catch((cause) => {
    throw new Problem('offline', 'The list of devices cannot be fetched. Send it again.', { cause })
  })
  return devices.every(({ id }) => id !== sender)
}

/** Hands a control to the feature that serves it, and returns its result. */
async function runControl(
  features: readonly TopicFeature[],
  { name, params }: ActionOf<'control'>,
  by: Author,
): Promise<unknown> {
  if (!isControlName(name)) throw unknownControl()
  const result = await callHandler(features, name, params, by)
  if (toUtf8(JSON.stringify([result])).length <= LIMITS.commandBytes) return result
  throw new Problem('tooLarge', 'That was done, but its result is too large to show.')
}

function callHandler<Name extends ControlName>(
  features: readonly TopicFeature[],
  name: Name,
  params: unknown,
  by: Author,
): unknown {
  const handler = features.find(({ controls }) => controls?.[name])?.controls?.[name]
  if (!handler) throw unknownControl()
  const schema: z.ZodMiniType = CONTROLS[name].params
  return handler(parseOrRefuse(schema, params, 'the request') as ControlParams<Name>, by)
}
