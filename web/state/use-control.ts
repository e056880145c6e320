import { controlNow } from '../../shared/client/control-now.ts'
import type { TopicClient } from '../../shared/client/topic/topic-client.ts'
import { useClosed } from '../ui/use-submit.ts'
import { useOpenTopic } from './open-topic.ts'
import { useClient } from './session.ts'

/** The open topic's `control`, for a dialog. Closing the dialog withdraws what is still pending. */
export function useControl(): TopicClient['control'] {
  const client = useClient()
  const { topic } = useOpenTopic()
  const closed = useClosed()
  return (name, params) => controlNow(client, topic, name, params, closed)
}
