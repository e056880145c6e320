import { Problem } from '../../shared/protocol/problem.ts'
import type { FromMember, TopicSummary } from '../../shared/protocol/workspace-frames.ts'
import type { WorkspaceParts } from './parts.ts'
import { tell, type WorkspacePeer } from './presence.ts'

export const forMembers = ({ alerts: _, ...summary }: TopicSummary): TopicSummary => summary

/** Acts on a frame from a device. */
export function serveMember(
  workspace: WorkspaceParts,
  peer: WorkspacePeer,
  frame: FromMember,
): void | Promise<void> {
  const { directory, presence, notifier, alarm } = workspace
  presence.dropSilent()
  switch (frame.type) {
    case 'hello': {
      peer.greet()
      const topics = directory.topics().map(forMembers)
      return tell(peer, { type: 'welcome', topics, runners: presence.list() })
    }
    case 'query': {
      const runner = presence.runner(frame.runner)
      if (!runner) {
        throw new Problem('offline', 'The runner is offline. Start it with `pharo-relay up`.')
      }
      return tell(runner, { type: 'query', id: frame.id, from: peer.info.id, body: frame.body })
    }
    case 'looking': {
      const { looking } = peer.info.notes
      peer.note({ looking: frame.topic, lookedAt: Date.now() })
      if (looking) notifier.alerts.left(looking, true)
      return alarm.attend()
    }
    case 'deleteTopic':
      return workspace.deleteTopic(frame.id)
  }
}
