import { setTimeout as sleep } from 'node:timers/promises'
import type {
  AgentCapabilities,
  ClientConnection,
  PromptRequest,
  PromptResponse,
  SessionUpdate,
  StopReason,
} from '@agentclientprotocol/sdk'
import { Problem } from '../../shared/protocol/problem.ts'
import type { Offer, PickerName, SlashCommand, Usage } from '../../shared/protocol/session.ts'
import type { Clock } from '../../shared/support/clock.ts'
import { deferred } from '../../shared/support/deferred.ts'
import { Authentication } from './authentication.ts'
import { AFTER_AN_ERROR, causeOf } from './failures.ts'
import { forkReach } from './forking.ts'
import { type HandshakePlan, initialize, openAcpSession } from './handshake.ts'
import { isInspectable } from './inspection.ts'
import { Pickers } from './pickers.ts'
import {
  normaliseUpdate,
  signalsFailure,
  tokensInUpdate,
  tokensOf,
  usageOnRestoring,
} from './quirks.ts'
import { awaitReplay } from './replay.ts'
import type { AgentEvents, Picks, SessionRequest, TurnResult } from './types.ts'

type Agent = ClientConnection['agent']

/** How long to wait for slash commands after session/new. An agent that has none sends nothing. */
const COMMANDS_WAIT_MS = 1500

type SessionPlan = HandshakePlan & { readonly clock: Clock }

/** The model decides which efforts and modes there are. */
const PICK_ORDER: readonly PickerName[] = ['model', 'effort', 'mode']

const GO_ON = 'Send a prompt to let it go on.'

const RESULTS = new Map<StopReason, TurnResult>([
  ['end_turn', { reason: 'done' }],
  ['cancelled', { reason: 'cancelled' }],
  ['max_tokens', { reason: 'limit', detail: `The agent reached its limit of tokens. ${GO_ON}` }],
  [
    'max_turn_requests',
    { reason: 'limit', detail: `The agent reached its limit of steps for one turn. ${GO_ON}` },
  ],
  ['refusal', { reason: 'refused', detail: 'The agent refused. Try putting it another way.' }],
])

/** One ACP session: how it was opened, and what its agent offers and has used. */
export class AcpSession {
  #plan: SessionPlan
  readonly #events: AgentEvents
  readonly #pickers = new Pickers(() => this.#announce())
  readonly #commandsKnown = deferred<void>()
  #commands: SlashCommand[] | undefined
  #agentName = ''
  #authentication: Authentication | undefined
  /**
   * True until a restored session's first prompt. What the agent replays is in the transcript
   * already.
   */
  #replaying: boolean
  #replayed = 0
  #turn = { failed: false, counted: false, begun: false }
  id = ''
  capabilities: AgentCapabilities = {}
  isOpen = false
  isFresh = true
  /** True from when the agent is asked for its earlier session until that is open. */
  isRestoring = false

  constructor(plan: SessionPlan, events: AgentEvents) {
    this.#plan = plan
    this.#events = events
    this.#replaying = plan.resume !== undefined || plan.fork !== undefined
  }

  /** `beforeNew` is awaited before a new session is made, and may give another request for it. */
  async open(agent: Agent, beforeNew: () => Promise<SessionRequest | undefined>): Promise<void> {
    const { spec, clock, resume } = this.#plan
    const initialized = await initialize(agent, this.#plan, this.#events)
    this.capabilities = initialized.capabilities
    this.#agentName = initialized.name
    this.#authentication = new Authentication(agent, spec, initialized.authMethods, clock)
    this.isRestoring = resume !== undefined
    const { id, offered, by } = await openAcpSession(
      agent,
      this.#plan,
      initialized,
      this.#authentication,
      this.#events,
      async () => {
        const request = await beforeNew()
        this.#plan = { ...this.#plan, ...request }
        return request && this.#plan
      },
    )
    if (by === 'session/load') await awaitReplay(() => this.#replayed)
    this.isRestoring = false
    const restored = by !== 'session/new'
    this.#replaying = restored
    this.id = id
    this.isFresh = !restored
    this.#pickers.opened(offered)
    await this.#restorePicks(agent, this.#plan.picks ?? {})
    if (restored) this.#report(usageOnRestoring(this.#agentName))
    else {
      const longEnough = sleep(COMMANDS_WAIT_MS, undefined, { ref: false })
      await Promise.race([this.#commandsKnown.promise, longEnough])
    }
    this.isOpen = true
    this.#events.forks?.(forkReach(this.capabilities))
    this.#announce()
  }

  pick(agent: Agent, picker: PickerName, id: string): Promise<void> {
    return this.#pickers.pick(agent, this.id, picker, id)
  }

  prompt(agent: Agent, request: PromptRequest, signal: AbortSignal): Promise<PromptResponse> {
    if (this.isFresh) this.#events.begun?.(this.id)
    this.isFresh = false
    this.#replaying = false
    this.#turn = { failed: false, counted: false, begun: false }
    const send = (): Promise<PromptResponse> => agent.request('session/prompt', request)
    // A prompt that the agent has begun on is never sent twice.
    return this.#authentication?.around(send, () => !this.#turn.begun && !signal.aborted) ?? send()
  }

  endTurn(answer: PromptResponse): TurnResult {
    if (!this.#turn.counted) this.#report(tokensOf(answer))
    if (!this.#turn.failed || answer.stopReason !== 'end_turn') return resultOf(answer.stopReason)
    const detail = `${this.#plan.spec.label} reported the error above. ${AFTER_AN_ERROR}`
    return { reason: 'failed', detail }
  }

  /** Handles an update about the session itself. Returns any other, for the transcript. */
  handleUpdate(sent: SessionUpdate): SessionUpdate | undefined {
    const update = normaliseUpdate(sent, this.#agentName)
    switch (update.sessionUpdate) {
      case 'available_commands_update':
        this.#commands = update.availableCommands.map(({ name, description, input }) => ({
          name: name.replace(/^\//, ''),
          description,
          hint: input?.hint || undefined,
        }))
        this.#commandsKnown.resolve()
        this.#announce()
        break
      case 'config_option_update':
        this.#pickers.configured(update.configOptions)
        break
      case 'current_mode_update':
        this.#pickers.moved('mode', update.currentModeId)
        break
      case 'usage_update': {
        const { used, size: capacity, cost } = update
        const spent = cost ? { amount: cost.amount, currency: cost.currency } : undefined
        this.#report({ used, capacity, cost: spent })
        break
      }
      default: {
        if (this.#replaying && update.sessionUpdate !== 'notice') {
          this.#replayed++
          break
        }
        this.#turn.begun = true
        const tokens = tokensInUpdate(update)
        this.#report(tokens)
        this.#turn.counted ||= tokens !== undefined
        this.#turn.failed ||= signalsFailure(update)
        return update
      }
    }
    return undefined
  }

  async #restorePicks(agent: Agent, picks: Picks): Promise<void> {
    const { label, mode } = this.#plan.spec
    for (const picker of PICK_ORDER) {
      const id = picks[picker]
      if (id === undefined) continue
      try {
        if (!this.#choices(picker).includes(id)) throw new Error('it is no longer on offer')
        await this.pick(agent, picker, id)
      } catch (error) {
        this.#events.notice(
          'warning',
          `${label} cannot go on with the ${picker} "${id}": ${causeOf(error)}. Check which it has now.`,
        )
      }
    }
    const current = this.#pickers.offer.mode?.current
    if (mode && current !== undefined && current !== picks.mode) await this.#enter(agent, mode)
  }

  /** Going on in another mode could let the agent act unasked, so an unknown mode is a failure. */
  async #enter(agent: Agent, mode: string): Promise<void> {
    const offered = this.#choices('mode')
    if (!offered.includes(mode) && this.#pickers.offer.mode?.current !== mode) {
      throw new Problem(
        'invalid',
        `${this.#plan.spec.label} has no mode "${mode}". Set "mode" in its "codingAgents" entry to one of ${offered.join(', ')}.`,
      )
    }
    await this.pick(agent, 'mode', mode)
  }

  #report(usage: Usage | undefined): void {
    if (usage) this.#events.used?.(usage)
  }

  #choices(picker: PickerName): string[] {
    return this.#pickers.offer[picker]?.choices.map(({ id }) => id) ?? []
  }

  #announce(): void {
    const offer: Offer = { ...this.#pickers.offer, commands: this.#commands }
    if (isInspectable(this.capabilities)) offer.inspectable = true
    if (this.isOpen) this.#events.offered?.(offer)
  }
}

/** A reason that ACP adds later still ends the turn. */
function resultOf(reason: StopReason): TurnResult {
  return RESULTS.get(reason) ?? { reason: 'done', detail: `The agent stopped: ${reason}.` }
}
