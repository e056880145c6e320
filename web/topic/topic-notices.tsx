import type { VNode } from 'preact'
import { RUNNER_REVOKED } from '../../shared/client/workspace/revoked-runner.ts'
import { useImageCondition } from '../image/image-condition.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { useClient } from '../state/session.ts'
import { ConflictNotice } from '../status/conflict-notice.tsx'
import { StorageNotice } from '../status/storage-notice.tsx'
import { lazy } from '../ui/lazy.tsx'
import { Notice } from '../ui/notice.tsx'

// Until it is there, the header already says what state the image is in.
const ImageNotice = lazy(
  async () => (await import('../image/image-notice.tsx')).ImageNotice,
  () => null,
)

export function TopicNotices(): VNode {
  const trouble = useConnectionTrouble()
  const { topic } = useOpenTopic()
  const unreadable = topic.unreadable.value
  // A prompt that keeps failing drops the connection, and already shows the reason itself.
  const isShownOnPrompt = topic.pending.value.some(
    ({ state, reason }) => state === 'failing' && reason === trouble,
  )
  const { condition } = useImageCondition()
  return (
    <>
      {unreadable > 0 && (
        <Notice tone="danger" role="alert">
          {`${unreadable} saved ${unreadable === 1 ? 'part' : 'parts'} of this transcript failed to decrypt and cannot be shown. The relay's data was damaged or altered.`}
        </Notice>
      )}
      <StorageNotice />
      {trouble && !isShownOnPrompt && (
        <Notice tone="warning" role="status">
          {trouble}
        </Notice>
      )}
      <ConflictNotice />
      {['frozen', 'other', 'failed'].includes(condition) && <ImageNotice />}
    </>
  )
}

function useConnectionTrouble(): string | undefined {
  const client = useClient()
  const { topic } = useOpenTopic()
  const state = topic.state.value
  if (state.phase === 'ended') return state.problem.message
  if (client.isRunnerRevoked(topic.runner)) return RUNNER_REVOKED
  if (topic.delay.value) return topic.delay.value.message
  if (state.phase === 'offline') {
    const hasCopy = topic.items.value.length > 0 || topic.head.value.card?.status === 'initial'
    const cause = hasCopy ? 'Offline.' : 'Offline, and this device has no copy of the messages.'
    return (
      state.problem?.message ?? `${cause} What you send is kept here until the connection returns.`
    )
  }
  if (client.state.value.phase !== 'online') return undefined
  if (client.isRunnerOnline(topic.runner)) return client.troubleWith(topic)
  return 'The runner is offline. Prompts wait until you start it with `pharo-relay up`.'
}
