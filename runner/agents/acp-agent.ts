import { stat } from 'node:fs/promises'
import { setImmediate as handlersDone } from 'node:timers/promises'
import {
  type ClientConnection,
  type CreateElicitationRequest,
  client,
  type PromptRequest,
  type SessionUpdate,
} from '@agentclientprotocol/sdk'
import { messageOf, Problem } from '../../shared/protocol/problem.ts'
import type { PickerName } from '../../shared/protocol/session.ts'
import { type Clock, Timer } from '../../shared/support/clock.ts'
import type { SupervisedProcess } from '../system/processes/supervised-process.ts'
import { AcpSession } from './acp-session.ts'
import { commonUpdateIn } from './common-updates.ts'
import { Elicitations } from './elicitation.ts'
import { asksForLogin, causeOf, crashProblem, hasLostSession, refusalBy } from './failures.ts'
import { turnMeta } from './forking.ts'
import { type HandshakePlan, waysToRestore } from './handshake.ts'
import { toContentBlocks } from './inputs.ts'
import { inquire } from './inquiry.ts'
import { Interpreter } from './interpreter.ts'
import { launch } from './launch.ts'
import type { AgentSpec } from './presets.ts'
import type {
  AgentEvents,
  Inquiry,
  PromptBlock,
  QuestionReply,
  RunningAgent,
  SessionRequest,
  TurnResult,
} from './types.ts'
import { overrunIn, streamOf } from './wire.ts'

/** Long enough for `npx` to fetch an agent. */
const START_SECONDS = 90
const CANCEL_SECONDS = 5
const PICK_SECONDS = 30

export interface AgentPlan extends HandshakePlan {
  readonly program: string
  readonly clock: Clock
  /** No new session is made until this resolves. It may give the request for that session. */
  readonly wanted?: Promise<SessionRequest | undefined>
}

export class AcpAgent implements RunningAgent {
  readonly #spec: AgentSpec
  readonly #events: AgentEvents
  readonly #clock: Clock
  readonly #deadline: Timer
  readonly #process: SupervisedProcess
  #interpreter: Interpreter
  readonly #elicitations: Elicitations
  readonly #connection: ClientConnection
  readonly #session: AcpSession
  /** Why we are stopping the process, once we are. */
  #stopping: string | undefined
  #ended = false
  #needsRestart = false

  static async start(plan: AgentPlan, events: AgentEvents, signal: AbortSignal): Promise<AcpAgent> {
    // Spawning in a missing directory fails as if the program were missing.
    if (!(await stat(plan.dir).catch(() => undefined))?.isDirectory()) {
      throw new Problem('notFound', `The topic's directory ${plan.dir} is gone. Create it again.`)
    }
    signal.throwIfAborted()
    const agent = new AcpAgent(plan, events)
    await agent.#open(plan, signal)
    return agent
  }

  private constructor(plan: AgentPlan, events: AgentEvents) {
    const { spec, dir, clock } = plan
    this.#clock = clock
    this.#session = new AcpSession(plan, events)
    this.#spec = spec
    this.#events = events
    this.#deadline = new Timer(clock)
    this.#interpreter = new Interpreter(dir, events, clock)
    this.#elicitations = new Elicitations(events)
    this.#process = launch(plan)
    this.#connection = client({ name: 'pharo-relay' })
      .onNotification('session/update', ({ params }) => this.#receive(params.update))
      .onRequest('session/request_permission', ({ params }) => this.#interpreter.ask(params))
      .onRequest('elicitation/create', ({ params, signal }) => this.#elicit(params, signal))
      .onNotification('elicitation/complete', ({ params }) =>
        this.#elicitations.complete(params.elicitationId),
      )
      .connect(
        streamOf(this.#process, { take: (sent) => this.#takeIfCommon(sent), room: events.room }),
      )

    const stopProcess = (): Promise<string> => this.#process.stop()
    void this.#connection.closed.then(stopProcess, stopProcess)
    void this.#process.ended.then((how) => this.#onEnded(how))
  }

  get id(): string {
    return this.#session.id
  }

  get isFresh(): boolean {
    return this.#session.isFresh
  }

  /** True until `exited` is reported, so that the report cannot land in the next process's turn. */
  get alive(): boolean {
    return !this.#ended && !this.#stopping
  }

  get needsRestart(): boolean {
    return this.#needsRestart
  }

  get #reachable(): boolean {
    return this.#process.running && !this.#stopping && !this.#connection.signal.aborted
  }

  async prompt(
    blocks: readonly PromptBlock[],
    signal: AbortSignal,
    turn?: string,
  ): Promise<TurnResult> {
    if (signal.aborted) return { reason: 'cancelled' }
    const sessionId = this.#session.id
    const cancel = (): void => this.#cancel(sessionId)
    signal.addEventListener('abort', cancel)
    const request: PromptRequest = {
      sessionId,
      prompt: toContentBlocks(blocks, this.#session.capabilities),
      _meta: turnMeta(this.#session.capabilities, turn),
    }
    const result = await this.#session
      .prompt(this.#connection.agent, request, signal)
      .then(async (answer) => {
        await handlersDone()
        // When Qwen Code is killed, its inner process outlives it and calls the turn cancelled.
        if (answer.stopReason === 'cancelled' && !this.#process.running) throw new Error('It died.')
        return this.#session.endTurn(answer)
      })
      .catch((error: unknown) => this.#failedTurn(error, signal))
    signal.removeEventListener('abort', cancel)
    this.#deadline.stop()

    // A process that has failed may keep failing, so replace it if its session can be restored.
    const canRestore = waysToRestore(this.#session.capabilities).length > 0
    this.#needsRestart ||= result.reason === 'failed' && canRestore

    await handlersDone()
    const open = this.#interpreter.endTurn({
      keepQuestions: result.reason === 'done' && !signal.aborted,
    })
    const command = open.find((call) => call.category === 'execute' && call.status === 'running')
    if (command && signal.aborted && this.#reachable) {
      this.#events.notice('warning', `${this.#spec.label} may still be running: ${command.title}`)
    }
    return signal.aborted && result.reason === 'done' ? { reason: 'cancelled' } : result
  }

  async pick(picker: PickerName, id: string): Promise<void> {
    const inTime = this.#clock.after(PICK_SECONDS * 1000, () => {
      void this.#stop(`did not change its ${picker} in ${PICK_SECONDS} seconds`)
    })
    try {
      await this.#session.pick(this.#connection.agent, picker, id)
    } catch (error) {
      this.#needsRestart ||= hasLostSession(error)
      throw await this.#explain(error)
    } finally {
      inTime()
    }
  }

  inquire(inquiry: Inquiry): Promise<unknown> {
    return inquire(this.#connection.agent, inquiry, this.#clock)
  }

  get ended(): Promise<unknown> {
    return this.#process.ended
  }

  async stop(): Promise<void> {
    await this.#stop('was stopped')
  }

  async #open({ wanted }: AgentPlan, signal: AbortSignal): Promise<void> {
    const giveUp = (): void => void this.stop()
    signal.addEventListener('abort', giveUp)
    this.#limitStart()
    try {
      await this.#session.open(this.#connection.agent, async () => wanted && this.#until(wanted))
      if (!this.#reachable) throw new Error('The agent has gone.')
      signal.throwIfAborted()
    } catch (error) {
      const crashed = this.#session.isRestoring && !this.#reachable && !signal.aborted
      if (crashed) this.#events.sessionFailed?.('it stopped while restoring its session')
      const problem = await this.#explain(error)
      await this.stop()
      throw signal.aborted ? signal.reason : problem
    } finally {
      this.#deadline.stop()
      signal.removeEventListener('abort', giveUp)
    }
  }

  #limitStart(): void {
    this.#deadline.restart(START_SECONDS * 1000, () => {
      void this.#stop(
        `did not answer in ${START_SECONDS} seconds; it may want a login or not speak ACP`,
      )
    })
  }

  /** The wait is not the agent's, so it does not count against its start. */
  async #until(wanted: Promise<SessionRequest | undefined>): Promise<SessionRequest | undefined> {
    this.#deadline.stop()
    const request = await Promise.race([wanted, this.ended.then(() => undefined)])
    this.#limitStart()
    if (request) this.#interpreter = new Interpreter(request.dir, this.#events, this.#clock)
    return request
  }

  #takeIfCommon(message: object): boolean {
    const update = commonUpdateIn(message)
    try {
      if (update && !this.#connection.signal.aborted) this.#receive(update)
    } catch (error) {
      const cause = `An update from ${this.#spec.label} could not be recorded`
      this.#events.notice('warning', `${cause} (${messageOf(error)}). The turn goes on without it.`)
    }
    return update !== undefined
  }

  #receive(sent: SessionUpdate): void {
    const update = this.#session.handleUpdate(sent)
    if (update) this.#interpreter.update(update)
  }

  async #elicit(request: CreateElicitationRequest, signal: AbortSignal): Promise<QuestionReply> {
    if (this.#interpreter.isCancelled) return { action: 'cancel' }
    // The signal also aborts when the process goes. Its question then closes with that reason.
    const abandoned = new AbortController()
    signal.addEventListener('abort', () => {
      if (this.#reachable) abandoned.abort()
      else void this.ended.then(() => abandoned.abort())
    })
    return this.#elicitations.ask(request, abandoned.signal)
  }

  #cancel(sessionId: string): void {
    this.#connection.agent.notify('session/cancel', { sessionId }).catch(() => {})
    this.#interpreter.cancel()
    this.#deadline.restart(CANCEL_SECONDS * 1000, () => {
      void this.#stop('ignored the cancel and was stopped')
    })
  }

  #stop(why: string): Promise<string> {
    this.#stopping ??= why
    return this.#process.stop()
  }

  async #failedTurn(error: unknown, signal: AbortSignal): Promise<TurnResult> {
    if (hasLostSession(error)) this.#events.sessionFailed?.(causeOf(error))
    this.#needsRestart ||= hasLostSession(error) || asksForLogin(error)
    const { message } = await this.#explain(error)
    if (this.#stopping) {
      const detail = `${this.#spec.label} ${this.#stopping}. The next prompt starts it again.`
      return { reason: signal.aborted ? 'cancelled' : 'interrupted', detail }
    }
    return signal.aborted ? { reason: 'cancelled' } : { reason: 'failed', detail: message }
  }

  async #explain(error: unknown): Promise<Problem> {
    if (error instanceof Problem) return error
    if (this.#reachable) return refusalBy(this.#spec, error)
    const how = await this.#process.stop()
    return this.#crashProblem(how)
  }

  #crashProblem(how: string): Problem {
    const what = this.#stopping ?? overrunIn(this.#connection.signal) ?? how
    return crashProblem(this.#spec, what, this.#process.stderrTail)
  }

  #onEnded(how: string): void {
    this.#ended = true
    this.#connection.close()
    if (!this.#session.isOpen || this.#stopping) return
    this.#interpreter.endTurn()
    this.#events.exited(this.#crashProblem(how).message)
  }
}
