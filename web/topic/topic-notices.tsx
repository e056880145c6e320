import type { VNode } from 'preact'
import { useClient } from '../app/session.ts'
import { StorageNotice } from '../app/storage-notice.tsx'
import { ImageNotice } from '../image/image-notice.tsx'
import { useImage } from '../image/image-state.ts'
import { Notice } from '../ui/notice.tsx'
import { ConflictNotice } from './conflict-notice.tsx'
import { useOpenTopic } from './open-topic.ts'

export function TopicNotices(): VNode {
  const trouble = useConnectionTrouble()
  const unreadable = useOpenTopic().topic.unreadable.value
  const { condition } = useImage()
  return (
    <>
      {unreadable > 0 && (
        <Notice tone="danger" role="alert">
          {`${unreadable} saved ${unreadable === 1 ? 'part' : 'parts'} of this transcript failed to decrypt and cannot be shown. The relay's data was damaged or altered.`}
        </Notice>
      )}
      <StorageNotice />
      {trouble && (
        <Notice tone="warning" role="status">
          {trouble}
        </Notice>
      )}
      <ConflictNotice />
      {(condition === 'frozen' || condition === 'other') && <ImageNotice />}
    </>
  )
}

function useConnectionTrouble(): string | undefined {
  const client = useClient()
  const { topic } = useOpenTopic()
  const state = topic.state.value
  if (state.phase === 'ended') return state.problem.message
  if (topic.delay.value) return topic.delay.value.message
  if (state.phase === 'offline') {
    return (
      state.problem?.message ?? 'Offline. What you send is kept here until the connection returns.'
    )
  }
  if (client.state.value.phase !== 'online') return undefined
  if (client.isRunnerOnline(topic.runner)) return client.troubleWith(topic)
  return 'The runner is offline. Prompts wait until you start it with `pharo-relay up`.'
}
