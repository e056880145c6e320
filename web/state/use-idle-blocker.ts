import type { TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import { useRunnerBlocker } from './blockers.ts'

/** Why a topic cannot take a change that needs its agent idle. */
export function useIdleBlocker({ runner, turn }: TopicInfo): string | undefined {
  const working = turn ? 'The agent is working. Wait for it, or stop it.' : undefined
  return useRunnerBlocker(runner) ?? working
}
