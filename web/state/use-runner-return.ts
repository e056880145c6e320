import { useEffect } from 'preact/hooks'
import { useOpenTopic } from './open-topic.ts'
import { useClient } from './session.ts'

/**
 * Calls `retry` whenever the open topic's runner is seen to be online anew. The offloaded part of
 * a topic is read from its runner, so a read that failed may work then.
 */
export function useRunnerReturn(retry: () => void): void {
  const client = useClient()
  const { runner } = useOpenTopic().topic
  const isOnline = client.state.value.phase === 'online' && client.isRunnerOnline(runner)
  useEffect(() => {
    if (isOnline) retry()
  }, [isOnline])
}
