import { type DebuggerState, isOpen } from '../../../shared/features/debugger/schema.ts'
import type { DebuggerInfo } from '../../../shared/features/debugger/state.ts'
import { isAnswering } from '../../../shared/protocol/image.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { Timer } from '../../../shared/support/clock.ts'
import { Slots } from '../../../shared/support/slots.ts'
import { topicCodeOf } from '../results/index.ts'
import type { TopicSync } from '../sync/index.ts'
import { measureStop } from './measure.ts'

/** As many as can be open at once. */
const MISSING_KEPT = 10
/** Gives an expired process's `ensure:` blocks their time, and spaces out tries that fail. */
const RECHECK_MS = 5000
const LOST =
  'Its image has stopped or restarted, and the process went with it. No ensure: block ran.'

/**
 * Keeps a topic's head in step with the debuggers that its image holds. While one is open, a
 * managed image is not stopped as idle.
 */
export class DebuggerList {
  readonly #parts: TopicSync
  readonly #results = new Map<string, Promise<DebuggerState | undefined>>()
  readonly #timer: Timer
  readonly #refreshes = new Slots(1)
  readonly #unfollow: () => void
  #unwatch: (() => void)[] = []
  #release: (() => void) | undefined
  #isStopped = false

  constructor(parts: TopicSync) {
    this.#parts = parts
    this.#timer = new Timer(parts.topic.clock)
    this.#unfollow = parts.binding.follow(() => this.#watch())
  }

  get #known(): DebuggerInfo[] {
    return this.#parts.topic.recorder.head.debuggers ?? []
  }

  /** Why the debugger cannot be used, if it went with its image. */
  lost(id: string): Problem | undefined {
    const isLost = this.#known.some((each) => each.id === id && each.state === 'lost')
    return isLost ? new Problem('notFound', `Debugger ${id} has ended. ${LOST}`) : undefined
  }

  /** A finished process's result, as it was measured at its end. */
  async resultOf(id: string): Promise<DebuggerState | undefined> {
    return this.#results.get(id)
  }

  /** Never rejects: while the image cannot be asked, the list stays as it is. */
  refresh(): Promise<DebuggerInfo[]> {
    return this.#refreshes.run(async () => {
      const held = await this.#askImage().catch(() => undefined)
      if (!this.#isStopped) this.#publish(held ? mergeLists(this.#known, held) : this.#known)
      return this.#known
    })
  }

  stop(): void {
    this.#isStopped = true
    this.#unfollow()
    for (const unwatch of this.#unwatch) unwatch()
    this.#timer.stop()
    this.#release?.()
  }

  #watch(): void {
    for (const unwatch of this.#unwatch) unwatch()
    const { image } = this.#parts.binding
    this.#unwatch = [
      image.onDebuggerChange((topic) => {
        if (topic === this.#parts.topic.id || this.#known.some(isOpen)) void this.refresh()
      }),
      image.status.subscribe(() => {
        if (this.#known.some(isOpen)) void this.refresh()
      }),
    ]
  }

  /** Undefined while the image is frozen, since it may yet have them. */
  async #askImage(): Promise<DebuggerInfo[] | undefined> {
    const status = await this.#parts.binding.image.refresh()
    if (status.state === 'frozen') return undefined
    const image = isAnswering(status) ? this.#parts.binding.find() : undefined
    return (await image?.within(this.#parts.topic.id).debuggers.list().catch(noneIfNotLoaded)) ?? []
  }

  #measureFinished(debuggers: readonly DebuggerInfo[]): void {
    const finished = (list: readonly DebuggerInfo[]): string[] =>
      list.filter(({ state }) => state === 'finished').map(({ id }) => id)
    const [before, now] = [finished(this.#known), finished(debuggers)]
    for (const id of this.#results.keys()) if (!now.includes(id)) this.#results.delete(id)
    for (const id of now.filter((each) => !before.includes(each))) {
      const result = topicCodeOf(this.#parts).then(async (code) =>
        measureStop(await code.image.debuggers.show(id), code),
      )
      this.#results.set(
        id,
        result.catch(() => undefined),
      )
    }
  }

  #publish(debuggers: DebuggerInfo[]): void {
    this.#measureFinished(debuggers)
    const { recorder, clock } = this.#parts.topic
    if (signatureOf(debuggers) !== signatureOf(this.#known)) recorder.setHead({ debuggers })

    const open = debuggers.filter(isOpen)
    const release = this.#release
    this.#release = open.length > 0 ? this.#parts.binding.entry.vm?.hold() : undefined
    release?.()

    this.#timer.stop()
    if (open.length === 0) return
    const next = Math.min(...open.map(({ expiresAt = 0 }) => expiresAt))
    this.#timer.restart(Math.max(next - clock.now(), 0) + RECHECK_MS, () => void this.refresh())
  }
}

function noneIfNotLoaded(error: unknown): DebuggerInfo[] {
  if (error instanceof Problem && error.code === 'notFound') return []
  throw error
}

/** An expiry counts to the minute, so that asking again does not rewrite the head. */
function signatureOf(debuggers: readonly DebuggerInfo[]): string {
  return JSON.stringify(
    debuggers.map(({ expiresAt = 0, ...rest }) => [rest, Math.round(expiresAt / 60_000)]),
  )
}

/** What the image holds is so. An open debugger that it does not hold is lost. */
function mergeLists(known: readonly DebuggerInfo[], held: readonly DebuggerInfo[]): DebuggerInfo[] {
  const missing = known
    .filter(({ id }) => !held.some((each) => each.id === id))
    .map(({ expiresAt, ...each }): DebuggerInfo => {
      if (!isOpen(each)) return each
      return { ...each, state: 'lost', text: LOST, failed: true, version: each.version + 1 }
    })
  return [...missing.slice(-MISSING_KEPT), ...held]
}
