import type { TopicInfo } from '../../shared/client/workspace-view.ts'
import { useClient } from '../app/session.ts'

export function useAgentLabel({ runner, agent }: TopicInfo): string {
  const agents = useClient().runners.value.find(({ id }) => id === runner)?.agents
  return agents?.find(({ name }) => name === agent)?.label ?? agent
}
