import { isDeepStrictEqual } from 'node:util'
import { deferred } from '../../shared/support/deferred.ts'
import type { AgentPlan } from './acp-agent.ts'
import type { AgentEvents, EarlyAgent, EarlyRequest, SessionRequest } from './types.ts'

/** An agent that says more than this before it is wanted waits on its pipe. */
const MAX_HELD_EVENTS = 1000

/**
 * Starts an agent as far as it can go without leaving a trace: it may restore a session, but it
 * waits before making one that would be stored. What it says is held back until it is taken.
 */
export function startEarly(
  request: EarlyRequest,
  planOf: (request: SessionRequest) => Promise<AgentPlan>,
): EarlyAgent {
  const wanted = deferred<SessionRequest | undefined>()
  const stopping = new AbortController()
  const { events, release } = holdEvents()
  const isDraft = request.topic === undefined
  const mustWait = ({ spec }: AgentPlan): boolean =>
    request.isElsewhere === true || !spec.savesAtFirstPrompt
  const planned = planOf(request)
  const starting = planned.then(async (plan) => {
    const { startsAnywhere, env } = plan.spec
    if (request.isElsewhere && !startsAnywhere) return undefined
    // The built-in agent learns its topic from its environment.
    if (isDraft && env?.PHARO_RELAY_HOME !== undefined) return undefined
    const { AcpAgent } = await import('./acp-agent.ts')
    const waiting = { ...plan, ...(mustWait(plan) && { wanted: wanted.promise }) }
    return AcpAgent.start(waiting, events, stopping.signal)
  })
  const started = starting.catch(() => undefined)
  let hasEnded = false
  const ended = started.then(async (agent) => {
    await agent?.ended
    hasEnded = true
  })

  function stop(): void {
    stopping.abort()
    void started.then((agent) => agent?.stop())
  }

  /** Settings, picks or servers may have changed since it started. */
  async function suits(now: SessionRequest): Promise<boolean> {
    const plans = await Promise.all([planned, planOf(now)]).catch(() => undefined)
    if (!plans) return false
    const hasNoSession = isDraft && mustWait(plans[0])
    const [before, after] = plans.map(({ spec, program, dir, resume, picks, mcpServers }) =>
      hasNoSession ? { spec, program } : { spec, program, dir, resume, picks, mcpServers },
    )
    return isDeepStrictEqual(before, after) && !hasEnded
  }

  return {
    ended,
    stop,
    async take(now, target, signal) {
      if (!(await suits(now)) || signal.aborted) {
        stop()
        await ended
        return undefined
      }
      release(target)
      wanted.resolve(isDraft ? now : undefined)
      signal.addEventListener('abort', stop)
      try {
        return await starting
      } catch (error) {
        throw signal.aborted ? signal.reason : error
      } finally {
        signal.removeEventListener('abort', stop)
      }
    },
  }
}

/** Events that wait, in order, until `release` says who gets them. */
function holdEvents(): { events: Required<AgentEvents>; release(target: AgentEvents): void } {
  const held: ((target: AgentEvents) => void)[] = []
  let target: AgentEvents | undefined

  function tell(event: (target: AgentEvents) => void): void {
    if (target) event(target)
    else held.push(event)
  }

  function ask<T>(event: (target: AgentEvents) => Promise<T> | T): Promise<T> {
    return new Promise((resolve) => tell((to) => resolve(event(to))))
  }

  return {
    release(to) {
      target = to
      for (const event of held.splice(0)) event(to)
    },
    events: {
      text: (kind, text) => tell((to) => to.text(kind, text)),
      messageEnded: () => tell((to) => to.messageEnded()),
      tool: (call) => tell((to) => to.tool(call)),
      plan: (steps) => tell((to) => to.plan(steps)),
      notice: (level, text) => tell((to) => to.notice(level, text)),
      offered: (offer) => tell((to) => to.offered?.(offer)),
      titled: (title) => tell((to) => to.titled?.(title)),
      forks: (reach) => tell((to) => to.forks?.(reach)),
      used: (usage) => tell((to) => to.used?.(usage)),
      begun: (id) => tell((to) => to.begun?.(id)),
      sessionFailed: (cause) => tell((to) => to.sessionFailed?.(cause)),
      exited: (detail) => tell((to) => to.exited(detail)),
      ask: (call, options) => ask((to) => to.ask(call, options)),
      question: (question, withdrawal) =>
        ask((to) => to.question?.(question, withdrawal) ?? { action: 'cancel' as const }),
      async room() {
        if (target || held.length > MAX_HELD_EVENTS) await ask((to) => to.room?.())
      },
    },
  }
}
