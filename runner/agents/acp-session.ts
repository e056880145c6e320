import { setTimeout as sleep } from 'node:timers/promises'
import type {
  AgentCapabilities,
  ClientConnection,
  PromptResponse,
  SessionUpdate,
} from '@agentclientprotocol/sdk'
import { messageOf, Problem } from '../../shared/protocol/problem.ts'
import type { Offer, PickerName, SlashCommand, Usage } from '../../shared/protocol/session.ts'
import { deferred } from '../../shared/support/deferred.ts'
import { forkReach } from './forking.ts'
import { type HandshakePlan, initialize, openSession } from './handshake.ts'
import { isInspectable } from './inspection.ts'
import { Pickers } from './pickers.ts'
import { signalsFailure, straighten, tokensBeside, usageOnRestoring } from './quirks.ts'
import { resultOf } from './stop-reasons.ts'
import { tokensOf } from './tokens.ts'
import type { AgentEvents, Picks, TurnResult } from './types.ts'

type Agent = ClientConnection['agent']

/** Commands follow the answer to session/new, and an agent that has none says nothing. */
const COMMANDS_WAIT_MS = 1500

/** The model decides which efforts and modes there are. */
const PICK_ORDER: readonly PickerName[] = ['model', 'effort', 'mode']

/** One ACP session: how it was opened, and what its agent offers and has used. */
export class AcpSession {
  readonly #plan: HandshakePlan
  readonly #events: AgentEvents
  readonly #pickers = new Pickers(() => this.#announce())
  readonly #commandsKnown = deferred<void>()
  #commands: SlashCommand[] | undefined
  #agentName = ''
  #replaying = false
  #turn = { failed: false, counted: false }
  id = ''
  capabilities: AgentCapabilities = {}
  isOpen = false
  isFresh = true

  constructor(plan: HandshakePlan, events: AgentEvents) {
    this.#plan = plan
    this.#events = events
  }

  async open(agent: Agent): Promise<void> {
    const greeting = await initialize(agent, this.#plan, this.#events)
    this.capabilities = greeting.capabilities
    this.#agentName = greeting.name
    const { id, offered, restored } = await openSession(agent, this.#plan, greeting, {
      notice: (level, text) => this.#events.notice(level, text),
      replaying: (replaying) => {
        this.#replaying = replaying
      },
    })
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

  startTurn(): void {
    if (this.isFresh) this.#events.begun?.(this.id)
    this.isFresh = false
    this.#turn = { failed: false, counted: false }
  }

  endTurn(answer: PromptResponse): TurnResult {
    if (!this.#turn.counted) this.#report(tokensOf(answer))
    if (!this.#turn.failed || answer.stopReason !== 'end_turn') return resultOf(answer.stopReason)
    const detail = `${this.#plan.spec.label} reported the error above. Send the prompt again, or check the agent's own settings.`
    return { reason: 'failed', detail }
  }

  /** Takes the updates that are about the session, and returns those for the transcript. */
  sift(sent: SessionUpdate): SessionUpdate | undefined {
    const update = straighten(sent, this.#agentName)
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
        if (this.#replaying) break
        const tokens = tokensBeside(update)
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
        const cause = messageOf(error).replace(/\.$/, '')
        this.#events.notice(
          'warning',
          `${label} cannot go on with the ${picker} "${id}": ${cause}. Check which it has now.`,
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
