import type { VNode } from 'preact'
import { controlImage } from '../../shared/features/images/client.ts'
import { imageNameOf } from '../../shared/features/images/schema.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { useClient } from '../state/session.ts'
import { Button } from '../ui/button.tsx'
import { Notice } from '../ui/notice.tsx'
import { attempt } from '../ui/toast.tsx'
import { useImage } from './image-state.ts'

/** Why the image cannot be used, if it cannot. */
export function ImageNotice(): VNode | null {
  const client = useClient()
  const { topic } = useOpenTopic()
  const { condition, imageBlocker } = useImage()
  if (!imageBlocker) return null
  const rebind = condition === 'other' && (
    <Button onClick={() => attempt(() => topic.control('rebindImage', {}))}>Use this image</Button>
  )
  const image = { runner: topic.runner, name: imageNameOf(topic.head.value.card) }
  const start = (condition === 'stopped' || condition === 'failed') && (
    <Button onClick={() => attempt(() => controlImage(client, image, 'start'))}>Start</Button>
  )
  return (
    <Notice tone="warning" role="status" action={rebind || start}>
      {imageBlocker}
    </Notice>
  )
}
