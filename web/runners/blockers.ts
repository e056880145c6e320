import type { TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import { useClient } from '../app/session.ts'
import { RUNNER_OFFLINE } from './offline.ts'

/** Why a runner cannot be asked to do anything now. */
export function useRunnerBlocker(runner: string): string | undefined {
  if (useClient().isRunnerOnline(runner)) return undefined
  return RUNNER_OFFLINE
}

/** Why a topic cannot take a change that needs its agent idle. */
export function useIdleBlocker({ runner, turn }: TopicInfo): string | undefined {
  const working = turn ? 'The agent is working. Wait for it, or stop it.' : undefined
  return useRunnerBlocker(runner) ?? working
}
