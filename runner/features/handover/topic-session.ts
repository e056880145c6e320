import * as z from 'zod/mini'
import type { Author } from '../../../shared/protocol/primitives.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { Timer } from '../../../shared/support/clock.ts'
import { findAgent, readCatalogue } from '../../agents/catalogue.ts'
import type { AgentSpec } from '../../agents/presets.ts'
import type { History } from '../../agents/types.ts'
import type { RunnerContext } from '../../core/feature.ts'
import { isLocked } from '../../home/lock.ts'
import { AGENT_SOURCE } from '../../topics/approvals.ts'
import { amendCard } from '../../topics/card.ts'
import type { TopicContext } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { SessionMemory } from '../../topics/session/memory.ts'
import { findHolder, terminalLock } from './holders.ts'
import { countNew, showHistory } from './show-history.ts'

const WATCH_MS = 3000

const HANDOVER_KEY = 'handover'
const Handover = z.object({
  session: z.string(),
  /** The marks of the history at the handover, all of which the transcript has. */
  seen: z.array(z.string()),
  /** `topic handover` runs the program, so its end can be noticed. */
  isWatched: z.boolean(),
})
type Handover = z.infer<typeof Handover>

/**
 * Moves a topic's session from and to a terminal. Call `adopt`, `handOver` and `takeBack` only
 * where no turn can start.
 */
export class TopicSession {
  readonly #topic: TopicContext
  readonly #runner: RunnerContext
  readonly #memory: SessionMemory
  readonly #watch: Timer
  #isStopped = false

  constructor(topic: TopicContext, runner: RunnerContext) {
    this.#topic = topic
    this.#runner = runner
    this.#memory = new SessionMemory(topic.recorder)
    this.#watch = new Timer(topic.clock)
    this.#watchTerminal()
  }

  get id(): string | undefined {
    return this.#memory.stored?.resume
  }

  /** A reset, or a change of agent or directory, drops the session and so ends its handover. */
  get #handover(): Handover | undefined {
    const handover = this.#topic.recorder.local(HANDOVER_KEY, Handover)
    return handover?.session === this.id ? handover : undefined
  }

  async adopt(session: string, by: Author): Promise<void> {
    const topic = this.#topic
    if (this.id !== undefined) {
      throw new Problem('conflict', 'This topic has a session already. Import into a new one.')
    }
    await this.#refuseIfOpen(session)
    await topic.agent.forget()
    const history = await this.#read(session)
    this.#memory.loadOrCreate(topic.card())
    this.#memory.resumeFrom(session)
    showHistory(topic, history, history.marks.length)
    const text = `${by.name} took this session over. What is above was said before, and has the time of the import.`
    postNotice(topic.recorder, 'info', text)
    // A topic that has a conversation is idle, not new.
    amendCard(topic.recorder, {}, 'turnStarted')
    amendCard(topic.recorder, {}, 'turnEnded')
  }

  async handOver(by: Author): Promise<string> {
    const { agent, approvals, recorder, card } = this.#topic
    const session = this.id
    if (session === undefined) {
      throw new Problem('conflict', 'The agent has no conversation yet. Send it a prompt.')
    }
    const { goal, status } = card()
    if (goal && !goal.paused && !goal.gaveUp && status !== 'goalAchieved') {
      throw new Problem('conflict', 'The goal would go on prompting the agent. Pause it first.')
    }
    approvals.closeAll('cancelled', AGENT_SOURCE)
    await agent.stop()
    await this.#refuseIfOpen(session)
    const seen = this.#handover?.seen ?? (await this.#read(session)).marks
    const isWatched = await this.#isInTerminal()
    recorder.setLocal(HANDOVER_KEY, { session, seen, isWatched } satisfies Handover)
    const { forking } = recorder.head
    // Such a fork copies the whole session, which is about to hold more than its latest turn.
    if (forking?.reach === 'latest') {
      recorder.setHead({ forking: { ...forking, since: recorder.position().item } })
    }
    const text = `${by.name} handed this session over to a terminal. What is said there shows here afterwards.`
    postNotice(recorder, 'info', text)
    await recorder.commit()
    this.#watchTerminal()
    return session
  }

  /** Refuses while another process has the session. Then shows what was said in a terminal. */
  async takeBack(): Promise<void> {
    const session = this.id
    const handover = this.#handover
    const { isRunning, isStartedEarly } = this.#topic.agent
    if (session === undefined || isRunning || isStartedEarly) return
    if (handover && (await this.#isInTerminal())) {
      const remedy = "Leave the agent's program there, and try again."
      throw new Problem('conflict', `This topic's session is open in a terminal. ${remedy}`)
    }
    if (!handover && !(await this.#spec()).terminals) return
    // An agent of ours that is still on its way out must not be taken for another program.
    await this.#topic.agent.stop()
    await this.#refuseIfOpen(session)
    if (handover) await this.#catchUp(handover)
  }

  /** Whether the session is neither handed over nor open in another program. */
  async isFree(): Promise<boolean> {
    const session = this.id
    if (session === undefined) return true
    if (this.#handover) return false
    const spec = await this.#spec()
    return !spec.terminals || (await findHolder(spec, session)) === undefined
  }

  /** Brings the card in step with the session. */
  describe(): void {
    const { recorder } = this.#topic
    const { card } = recorder.head
    const [session, handedOver] = [this.id, this.#handover && true]
    if (card?.session === session && card?.handedOver === handedOver) return
    amendCard(recorder, { session, handedOver })
  }

  stop(): void {
    this.#isStopped = true
    this.#watch.stop()
  }

  async #catchUp({ session, seen }: Handover): Promise<void> {
    const { recorder } = this.#topic
    const history = await this.#read(session).catch((error: unknown) => {
      const remedy = 'A prompt tries again, and a reset gives the session up.'
      throw new Problem('failed', `${messageOf(error)} ${remedy}`)
    })
    const count = countNew(history, seen)
    showHistory(this.#topic, history, count)
    recorder.setLocal(HANDOVER_KEY, undefined)
    const nothing = count === 0 ? ' Nothing was added to it there.' : ''
    postNotice(recorder, 'info', `The session is back from the terminal.${nothing}`)
  }

  /** `topic handover` gives the session back as it ends, but a closed window gives it no time to. */
  #watchTerminal(): void {
    if (this.#isStopped || !this.#handover?.isWatched) return
    this.#watch.restart(WATCH_MS, () => {
      this.#takeBackIfLeft().catch((error: unknown) => {
        const text = `What was said in the terminal could not be read. ${messageOf(error)}`
        postNotice(this.#topic.recorder, 'warning', text)
      })
    })
  }

  async #takeBackIfLeft(): Promise<void> {
    const session = this.#handover?.session
    if (session === undefined) return
    const isHeld = (await this.#isInTerminal()) || (await findHolder(await this.#spec(), session))
    if (isHeld || this.#topic.isBusy()) return this.#watchTerminal()
    await this.#topic.whileIdle('take it back', () => this.takeBack())
  }

  async #refuseIfOpen(session: string): Promise<void> {
    const pid = await findHolder(await this.#spec(), session)
    if (pid === undefined) return
    const cause = `This session is open in another program (process ${pid} on the runner's machine).`
    throw new Problem('conflict', `${cause} Leave that program, and try again.`)
  }

  #isInTerminal(): Promise<boolean> {
    const { dataDir, home = dataDir } = this.#runner
    return isLocked({ dir: home }, terminalLock(this.#topic.id))
  }

  async #read(session: string): Promise<History> {
    const place = { agent: this.#topic.card().agent, dir: await this.#topic.directory() }
    return this.#runner.agents.history(place, session)
  }

  async #spec(): Promise<AgentSpec> {
    return findAgent(await readCatalogue(this.#runner.root), this.#topic.card().agent)
  }
}
