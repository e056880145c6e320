import { signal as createSignal, type ReadonlySignal } from '@preact/signals-core'
import { Problem } from '../../shared/protocol/problem.ts'
import type { PickerName } from '../../shared/protocol/session.ts'
import { type Clock, Timer } from '../../shared/support/clock.ts'
import type { AgentEvents, RunningAgent, SessionRequest, TurnResult } from '../agents/types.ts'
import type { Settings } from '../settings/index.ts'
import type { SlotHolder } from './agent-limit.ts'
import { AGENT_SOURCE, type Approvals } from './approvals.ts'
import type { Recorder } from './channel/recorder.ts'
import type { TopicDeps } from './deps.ts'
import type { TopicFeature } from './feature.ts'
import { postNotice } from './notices.ts'
import { askPermission, rowOf } from './permissions.ts'
import { askQuestion } from './questions.ts'
import { SessionMemory } from './session/memory.ts'
import { UsageMeter } from './session/meter.ts'
import type { TranscriptWriter } from './transcript-writer.ts'

interface Parts {
  readonly id: string
  readonly recorder: Recorder
  readonly transcript: TranscriptWriter
  readonly approvals: Approvals
  settings(): Promise<Settings>
  features(): readonly TopicFeature[]
}

/**
 * A session is given up after this many failures in a row. A single one may be the process's fault.
 */
const SESSION_TRIES = 2

/** A topic's one agent process. It starts for a prompt, and stops when it has been idle. */
export class AgentSlot {
  readonly #deps: TopicDeps
  readonly #parts: Parts
  readonly #clock: Clock
  readonly #memory: SessionMemory
  readonly #meter: UsageMeter
  readonly #idle: Timer
  #running: RunningAgent | undefined
  #settings: Settings | undefined
  #lastUsed = 0
  /** Aborted to stop a start that is under way. */
  #abortStart = new AbortController()
  #starting: Promise<unknown> | undefined
  #stopping: Promise<unknown> | undefined
  #usesOutsideTurn = 0
  #sessionFailures = 0
  readonly #isWaiting = createSignal(false)

  /** True while a turn waits for another topic's agent to be done. */
  readonly isWaiting: ReadonlySignal<boolean> = this.#isWaiting

  constructor(deps: TopicDeps, parts: Parts) {
    this.#deps = deps
    this.#parts = parts
    this.#clock = deps.membership.platform.clock
    this.#memory = new SessionMemory(parts.recorder)
    this.#meter = new UsageMeter(parts.recorder, this.#clock)
    this.#idle = new Timer(this.#clock)
  }

  get isRunning(): boolean {
    return this.#running?.alive === true
  }

  /** True while a process that was started early waits for the prompt. */
  get isStartedEarly(): boolean {
    return this.#deps.earlyAgents.has(this.#parts.id)
  }

  /** True until the conversation has had its first prompt. */
  get isFresh(): boolean {
    return this.#memory.stored?.resume === undefined
  }

  /** Starts the agent if need be. Waits while the runner has `maxLiveAgents` agents at work. */
  forTurn(request: SessionRequest, signal: AbortSignal): Promise<RunningAgent> {
    return this.#ensureRunning(request, signal, (full) => {
      this.#isWaiting.value = true
      postNotice(this.#parts.recorder, 'info', `${full} This turn starts when one of them is done.`)
    })
  }

  /** Starts the agent outside a turn. */
  async connect(request: SessionRequest): Promise<unknown> {
    for (const feature of this.#parts.features()) await feature.admitAgent?.()
    return this.#using(() =>
      this.#ensureRunning(request, new AbortController().signal, (full) => {
        throw new Problem('conflict', `${full} Try again when one of them is done.`)
      }),
    )
  }

  /** Starts the agent for a prompt that may never come, so it records nothing. */
  async startEarly(place: SessionRequest): Promise<void> {
    const { earlyAgents, directories } = this.#deps
    const { id, settings, features } = this.#parts
    if (this.isStartedEarly) return earlyAgents.keep(id)
    if (this.isRunning || this.#memory.belongsElsewhere(place)) return
    const { signal } = this.#abortStart
    await Promise.all([directories.workplace(place.dir), this.#stopping, this.#running?.ended])
    for (const feature of features()) if ((await feature.mayStartEarly?.()) === false) return
    const session = this.#memory.stored ?? { ...place, picks: {} }
    const request = { ...session, ...(await this.#surroundings(() => {})) }
    const { maxLiveAgents } = await settings()
    if (!signal.aborted) earlyAgents.start(id, request, maxLiveAgents)
  }

  pick(picker: PickerName, id: string): Promise<void> {
    return this.#using(async () => {
      if (!this.#running) throw new Problem('conflict', 'The agent has just stopped. Try again.')
      await this.#running.pick(picker, id)
      this.#memory.picked(picker, id)
    })
  }

  /** Asks about the conversation, without waking an agent that has been stopped. */
  async inquire(method: string, params: object): Promise<unknown> {
    const { stored } = this.#memory
    if (stored?.resume === undefined) {
      throw new Problem('notFound', 'The agent has no conversation yet. Send it a prompt.')
    }
    const inquiry = { method, params: { ...params, sessionId: stored.resume } }
    const running = this.#running
    if (!running?.alive) return this.#deps.agents.inquire(stored, inquiry)
    return this.#using(() => running.inquire(inquiry))
  }

  /** The agent has replied to a prompt. */
  replied({ reason }: TurnResult): void {
    if (reason === 'done') this.#sessionFailures = 0
    this.#meter.save()
  }

  /** Restarts the idle timer. An idle agent may also be stopped to make room for another topic's. */
  markIdle(): void {
    this.#lastUsed = this.#clock.now()
    const seconds = this.#settings?.agentIdleSeconds
    if (seconds && this.isRunning) {
      this.#idle.restart(seconds * 1000, () => {
        if (this.#isIdle) void this.stop()
        else this.markIdle()
      })
    }
    this.#deps.agentLimit.review()
  }

  async stop(): Promise<void> {
    this.#abortStart.abort(
      new Problem(
        'conflict',
        'The agent was stopped while it was starting. Send the prompt again.',
      ),
    )
    this.#abortStart = new AbortController()
    this.#idle.stop()
    this.#meter.save()
    const stops = [this.#running?.stop(), this.#deps.earlyAgents.stop(this.#parts.id)]
    this.#stopping = Promise.allSettled([this.#stopping, this.#starting, ...stops])
    this.#running = undefined
    await this.#stopping
  }

  /** Stops the agent and drops its conversation, so that the next turn begins a new one. */
  async forget(): Promise<void> {
    await this.stop()
    this.#memory.forget()
    this.#sessionFailures = 0
    this.#meter.clear()
  }

  get #isIdle(): boolean {
    const { card, approvals } = this.#parts.recorder.head
    const asking = approvals?.some(({ source }) => source === AGENT_SOURCE)
    return card?.turn === undefined && this.#usesOutsideTurn === 0 && !asking
  }

  async #using<T>(work: () => Promise<T>): Promise<T> {
    this.#usesOutsideTurn++
    try {
      return await work()
    } finally {
      this.#usesOutsideTurn--
      this.markIdle()
    }
  }

  async #ensureRunning(
    request: SessionRequest,
    cancel: AbortSignal,
    mustWait: (cause: string) => void,
  ): Promise<RunningAgent> {
    if (this.#memory.belongsElsewhere(request)) await this.forget()
    const signal = AbortSignal.any([cancel, this.#abortStart.signal])
    const { directories } = this.#deps
    const [settings] = await Promise.all([this.#parts.settings(), directories.prepare(request.dir)])
    this.#settings = settings
    if (this.#running?.alive) {
      if (!this.#running.needsRestart) return this.#running
      this.#parts.approvals.closeAll('agentExited', AGENT_SOURCE)
      void this.#running.stop()
    }
    // Two processes must never write to one session's files.
    await Promise.all([this.#stopping, this.#running?.ended])
    const limit = settings.maxLiveAgents
    const starting = this.#start(request, limit, signal, () =>
      mustWait(`The runner has as many agents at work as "maxLiveAgents" allows (${limit}).`),
    )
    this.#starting = starting
    return starting
  }

  async #start(
    { agent, dir }: SessionRequest,
    limit: number,
    signal: AbortSignal,
    mustWait: () => void,
  ): Promise<RunningAgent> {
    const { agents, agentLimit, earlyAgents } = this.#deps
    const { id, recorder } = this.#parts
    const holder: SlotHolder = {
      idleSince: () => (this.#isIdle && this.isRunning ? this.#lastUsed : undefined),
      evict: () => void this.stop(),
    }
    const early = earlyAgents.take(id, { ...this.#memory.stored, agent, dir }, holder)
    if (!early) {
      // One that is on its way out may still have the session.
      await earlyAgents.stop(id)
      await agentLimit.acquire(holder, limit, signal, mustWait).finally(() => {
        this.#isWaiting.value = false
      })
    }
    try {
      const surroundings = await this.#surroundings((text) => postNotice(recorder, 'warning', text))
      const request = { ...this.#memory.loadOrCreate({ agent, dir }), ...surroundings }
      const start = [request, this.#events(), signal] as const
      const running = (await early?.take(...start)) ?? (await agents.start(...start))
      void running.ended.then(() => agentLimit.release(holder))
      if (running.isFresh) {
        this.#memory.resumeFrom(undefined)
        this.#meter.newSession()
      }
      this.#running = running
      return running
    } catch (error) {
      early?.stop()
      await early?.ended
      agentLimit.release(holder)
      throw error
    }
  }

  /** Puts what the agent says in the transcript, and remembers what it says of its session. */
  #events(): AgentEvents {
    const { recorder, transcript, approvals } = this.#parts
    return {
      text: (kind, text) => transcript.text(kind, text),
      messageEnded: () => transcript.endText(),
      tool: (call) => transcript.tool(rowOf(this.#parts.features(), call)),
      plan: (steps) => transcript.plan(steps),
      notice: (level, text) => postNotice(recorder, level, text),
      room: () => recorder.room(),
      // An agent may ask between turns, and cannot be stopped until it has its answer.
      ask: (call, options) =>
        askPermission(this.#parts, this.#settings, call, options).finally(() => this.markIdle()),
      question: (question, withdrawal) => {
        transcript.endText()
        const asked = askQuestion(this.#parts, this.#settings, question, withdrawal)
        return asked.finally(() => this.markIdle())
      },
      exited(detail) {
        transcript.endText()
        approvals.closeAll('agentExited', AGENT_SOURCE)
        if (!recorder.head.card?.turn) postNotice(recorder, 'warning', detail)
      },
      offered: (offer) => this.#memory.offered(offer),
      titled: (title) => {
        for (const feature of this.#parts.features()) feature.agentTitled?.(title)
      },
      forks: (reach) => this.#memory.forks(reach),
      used: (usage) => this.#meter.add(usage),
      begun: (id) => this.#memory.resumeFrom(id),
      sessionFailed: (cause) => this.#onSessionFailed(cause),
    }
  }

  /** What the topic and its features give an agent as it starts. */
  async #surroundings(
    warn: (text: string) => void,
  ): Promise<Pick<SessionRequest, 'topic' | 'mcpServers' | 'builtInEnv'>> {
    const { id, recorder, features } = this.#parts
    const servers = await Promise.all(features().map((each) => each.mcpServers?.(warn) ?? []))
    const variables = await Promise.all(features().map((each) => each.builtInAgentEnv?.()))
    return {
      topic: { id, title: recorder.head.card?.title ?? '' },
      mcpServers: servers.flat(),
      builtInEnv: Object.assign({}, ...variables),
    }
  }

  #onSessionFailed(cause: string): void {
    if (++this.#sessionFailures < SESSION_TRIES) return
    this.#sessionFailures = 0
    this.#memory.resumeFrom(undefined)
    const text = `The agent cannot go on with this conversation (${cause}). The next prompt starts a new one, which does not remember what is above.`
    postNotice(this.#parts.recorder, 'warning', text)
  }
}
