import type { TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import { useClient } from '../state/session.ts'

/** The name of the topic's agent, with its runner if there are several runners. */
export function useAgentLabel({ runner: id, agent }: TopicInfo): string {
  const runners = useClient().runners.value
  const runner = runners.find((each) => each.id === id)
  const label = runner?.agents.find(({ name }) => name === agent)?.label ?? agent
  return runner && runners.length > 1 ? `${label} on ${runner.name}` : label
}
