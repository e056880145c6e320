import { useEffect } from 'preact/hooks'
import { followRequests } from '../../../shared/features/inspector/client.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { useInspection } from './inspection.ts'

/** While "Follow agent" is on, opens whatever the agent asks to show. */
export function useFollowing(): void {
  const { topic } = useOpenTopic()
  const { followsAgent, show } = useInspection()
  const on = followsAgent.value
  useEffect(() => {
    if (!on) return undefined
    return followRequests(topic, (requests) => show({ kind: 'requests', requests }))
  }, [on, topic, show])
}
