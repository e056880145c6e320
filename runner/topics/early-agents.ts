import { existsSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import type { TypingTarget } from '../../shared/protocol/typing.ts'
import { Timer } from '../../shared/support/clock.ts'
import type { EarlyAgent, EarlyRequest, SessionRequest } from '../agents/types.ts'
import type { SlotHolder } from './agent-limit.ts'
import type { TopicDeps } from './deps.ts'

/** How long an agent waits for its prompt after the last news of typing. */
const KEEP_MS = 2 * 60_000

type Deps = Pick<TopicDeps, 'agents' | 'agentLimit' | 'directories' | 'membership' | 'settings'>
type Draft = Exclude<TypingTarget, { topic: string }>

interface Waiting {
  readonly request: EarlyRequest
  readonly agent: EarlyAgent
  readonly holder: SlotHolder
  readonly expiry: Timer
  /** Resolves once its process has gone and its slot is free. */
  readonly gone: Promise<void>
  isStopped: boolean
}

/**
 * The agents that were started while their prompts are typed: one at most for each topic, and for
 * each device's new topic. They take only free slots, and are the first to give them up.
 */
export class EarlyAgents {
  readonly #deps: Deps
  readonly #waiting = new Map<string, Waiting>()
  #isClosed = false

  constructor(deps: Deps) {
    this.#deps = deps
  }

  /** Whether the topic has one that is not on its way out. */
  has(topic: string): boolean {
    return this.#waiting.get(topic)?.isStopped === false
  }

  keep(key: string): void {
    this.#waiting.get(key)?.expiry.restart(KEEP_MS, () => void this.stop(key))
  }

  /** `key` is the topic's id. Does nothing without a free slot. */
  start(key: string, request: EarlyRequest, limit: number): void {
    const { agents, agentLimit, membership } = this.#deps
    const holder: SlotHolder = { idleSince: () => -Infinity, evict: () => void this.stop(key) }
    if (this.#isClosed || this.#waiting.has(key) || !agentLimit.tryAcquire(holder, limit)) return
    const agent = agents.startEarly(request)
    const expiry = new Timer(membership.platform.clock)
    const gone = agent.ended.then(() => {
      expiry.stop()
      if (this.#waiting.get(key)?.agent === agent) this.#waiting.delete(key)
      agentLimit.release(holder)
    })
    this.#waiting.set(key, { request, agent, holder, expiry, gone, isStopped: false })
    this.keep(key)
  }

  /** Creates nothing, not even the directory. Another choice replaces the device's earlier one. */
  async startForDraft(device: string, { agent, dir: wanted, worktree }: Draft): Promise<void> {
    const { agents, directories, settings } = this.#deps
    const key = `draft/${device}`
    const dir = await directories.choose({ id: '', title: '' }, wanted)
    const isPlaced = Boolean(wanted) && !worktree && existsSync(dir)
    const [root = dir] = await directories.tops()
    const place = isPlaced ? { dir } : { dir: root, isElsewhere: true }
    const request = { agent: await agents.resolve(agent), ...place }
    if (this.has(key) && isDeepStrictEqual(this.#waiting.get(key)?.request, request)) {
      return this.keep(key)
    }
    const [{ maxLiveAgents }] = await Promise.all([settings(), this.stop(key)])
    this.start(key, request, maxLiveAgents)
  }

  /** Hands `holder` the slot of the topic's own early agent, or of a draft's that would do. */
  take(topic: string, wanted: SessionRequest, holder: SlotHolder): EarlyAgent | undefined {
    const usable = [...this.#waiting].filter(([, { isStopped }]) => !isStopped)
    const found = this.#waiting.has(topic)
      ? usable.find(([key]) => key === topic)
      : usable.find(([, { request }]) => isDraftOf(wanted, request))
    if (!found) return undefined
    const [key, waiting] = found
    this.#waiting.delete(key)
    waiting.expiry.stop()
    this.#deps.agentLimit.transfer(waiting.holder, holder)
    return waiting.agent
  }

  async stop(key: string): Promise<void> {
    const waiting = this.#waiting.get(key)
    if (!waiting) return
    waiting.isStopped = true
    waiting.agent.stop()
    await waiting.gone
  }

  async close(): Promise<void> {
    this.#isClosed = true
    await Promise.all([...this.#waiting.keys()].map((key) => this.stop(key)))
  }
}

function isDraftOf({ agent, dir, resume }: SessionRequest, draft: EarlyRequest): boolean {
  const isNew = draft.topic === undefined && resume === undefined
  return isNew && draft.agent === agent && (draft.isElsewhere === true || draft.dir === dir)
}
