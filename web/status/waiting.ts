import type { RelayClient } from '../../shared/client/relay-client.ts'
import { hasOpenFailure } from '../../shared/client/workspace/attention.ts'
import { needsHuman, type TopicInfo } from '../../shared/client/workspace/workspace-view.ts'

/** The topics and runs that ask or have failed. A revoked runner's are past helping. */
export function waitingTopics(client: RelayClient): TopicInfo[] {
  const asking = client.topics.value.filter((topic) => needsHuman(topic) || hasOpenFailure(topic))
  const failedRuns = client.hiddenTopics.value.filter(hasOpenFailure)
  return [...asking, ...failedRuns].filter(({ runner }) => !client.isRunnerRevoked(runner))
}
