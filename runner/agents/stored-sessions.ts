// Reads the sessions that an agent has stored, in a process that gets no prompt and no MCP server.
import type { SessionInfo } from '@agentclientprotocol/sdk'
import { Problem } from '../../shared/protocol/problem.ts'
import type { Clock } from '../../shared/support/clock.ts'
import { Authentication } from './authentication.ts'
import { asksForLogin, causeOf } from './failures.ts'
import { HistoryFold } from './history.ts'
import { inTime, withOwnProcess } from './inquiry.ts'
import type { LaunchPlan } from './launch.ts'
import { awaitReplay } from './replay.ts'
import type { History } from './types.ts'

const MAX_SESSIONS = 200

export function listSessions(plan: LaunchPlan, clock: Clock): Promise<SessionInfo[]> {
  const { spec, dir: cwd } = plan
  return withOwnProcess(plan, clock, async (agent, { capabilities, authMethods }) => {
    if (!capabilities.sessionCapabilities?.list) {
      const remedy = "Find the id in the agent's own program, and give it to `topic import`."
      throw new Problem('conflict', `${spec.label} cannot list its sessions. ${remedy}`)
    }
    const authentication = new Authentication(agent, spec, authMethods, clock)
    async function readPages(): Promise<SessionInfo[]> {
      const found: SessionInfo[] = []
      let cursor: string | null | undefined
      do {
        const page = await agent.request('session/list', { cwd, cursor })
        found.push(...page.sessions)
        cursor = page.nextCursor
      } while (cursor && found.length < MAX_SESSIONS)
      return found.slice(0, MAX_SESSIONS)
    }
    return inTime(clock, authentication.around(readPages)).catch((error: unknown) => {
      throw failure(plan, 'list its sessions', error)
    })
  })
}

export function readHistory(plan: LaunchPlan, sessionId: string, clock: Clock): Promise<History> {
  const { spec, dir: cwd } = plan
  const fold = new HistoryFold(cwd)
  let replayed = 0
  return withOwnProcess(
    plan,
    clock,
    async (agent, { capabilities, authMethods }) => {
      if (!capabilities.loadSession) {
        const remedy = 'So its sessions cannot move between a topic and a terminal.'
        throw new Problem('conflict', `${spec.label} cannot replay a session. ${remedy}`)
      }
      const loading = new Authentication(agent, spec, authMethods, clock).around(() =>
        agent.request('session/load', { sessionId, cwd, mcpServers: [] }),
      )
      await inTime(clock, loading).catch((error: unknown) => {
        throw failure(plan, `load the session "${sessionId}"`, error)
      })
      await awaitReplay(() => replayed)
      return fold.end()
    },
    (update) => {
      if (fold.update(update)) replayed++
    },
  )
}

function failure({ spec, dir }: LaunchPlan, what: string, error: unknown): Problem {
  const remedy = asksForLogin(error)
    ? `On the runner's machine, ${spec.login ?? 'log in to it'}.`
    : `Check what its own program shows in ${dir}.`
  return new Problem('failed', `${spec.label} could not ${what} (${causeOf(error)}). ${remedy}`)
}
