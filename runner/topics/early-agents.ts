import { existsSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import type { TypingTarget } from '../../shared/protocol/typing.ts'
import { Timer } from '../../shared/support/clock.ts'
import { Serial } from '../../shared/support/serial.ts'
import type { EarlyAgent, EarlyRequest, McpServer, SessionRequest } from '../agents/types.ts'
import type { SlotHolder } from './agent-limit.ts'
import type { TopicDeps } from './deps.ts'

/** How long an agent waits for its prompt after the last news of typing. */
const KEEP_MS = 2 * 60_000

/** MCP servers whose tools can be listed before there is a topic to run them in. */
export interface DraftServers {
  readonly mcpServers: readonly McpServer[]
  /** Makes them the topic's own servers, which close with it. */
  giveTo(topic: string): void
  close(): void
}

interface Deps
  extends Pick<TopicDeps, 'agents' | 'agentLimit' | 'directories' | 'membership' | 'settings'> {
  draftServers?(): Promise<DraftServers>
}
type Draft = Exclude<TypingTarget, { topic: string }>

interface Waiting {
  readonly request: EarlyRequest
  readonly agent: EarlyAgent
  readonly servers: DraftServers | undefined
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
  /** Keeps an earlier choice from replacing a later one. */
  readonly #drafts = new Serial()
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
  start(key: string, request: EarlyRequest, limit: number, servers?: DraftServers): void {
    const { agents, agentLimit, membership } = this.#deps
    const holder: SlotHolder = { idleSince: () => -Infinity, evict: () => void this.stop(key) }
    if (this.#isClosed || this.#waiting.has(key) || !agentLimit.tryAcquire(holder, limit)) {
      servers?.close()
      return
    }
    const agent = agents.startEarly({
      ...request,
      ...(servers && { mcpServers: servers.mcpServers }),
    })
    const expiry = new Timer(membership.platform.clock)
    const gone = agent.ended.then(() => {
      expiry.stop()
      if (this.#waiting.get(key)?.agent === agent) {
        this.#waiting.delete(key)
        servers?.close()
      }
      agentLimit.release(holder)
    })
    this.#waiting.set(key, { request, agent, servers, holder, expiry, gone, isStopped: false })
    this.keep(key)
  }

  /** Creates nothing, not even the directory. Another choice replaces the device's earlier one. */
  startForDraft(device: string, draft: Draft): Promise<void> {
    return this.#drafts.run(async () => {
      const key = `draft/${device}`
      const request = await this.#requestFor(draft)
      if (this.has(key) && isDeepStrictEqual(this.#waiting.get(key)?.request, request)) {
        return this.keep(key)
      }
      const [{ maxLiveAgents }] = await Promise.all([this.#deps.settings(), this.stop(key)])
      this.start(key, request, maxLiveAgents, await this.#deps.draftServers?.())
    })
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
    waiting.servers?.giveTo(topic)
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

  async #requestFor({ agent, dir: wanted, worktree }: Draft): Promise<EarlyRequest> {
    const { agents, directories } = this.#deps
    const dir = await directories.choose({ id: '', title: '' }, wanted)
    const isPlaced = Boolean(wanted) && !worktree && existsSync(dir)
    const [root = dir] = await directories.tops()
    const place = isPlaced ? { dir } : { dir: root, isElsewhere: true }
    return { agent: await agents.resolve(agent), ...place, picks: {} }
  }
}

function isDraftOf({ agent, dir, resume }: SessionRequest, draft: EarlyRequest): boolean {
  const isNew = draft.topic === undefined && resume === undefined
  return isNew && draft.agent === agent && (draft.isElsewhere === true || draft.dir === dir)
}
