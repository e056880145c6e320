import type { VNode } from 'preact'
import { useOpenTopic } from '../state/open-topic.ts'
import { Button } from '../ui/button.tsx'
import { Notice } from '../ui/notice.tsx'
import { attempt } from '../ui/toast.tsx'
import { useImage } from './image-state.ts'

/** Why the image cannot be used, if it cannot. */
export function ImageNotice(): VNode | null {
  const { topic } = useOpenTopic()
  const { condition, imageBlocker } = useImage()
  if (!imageBlocker) return null
  const rebind = condition === 'other' && (
    <Button onClick={() => attempt(() => topic.control('rebindImage', {}))}>Use this image</Button>
  )
  return (
    <Notice tone="warning" role="status" action={rebind}>
      {imageBlocker}
    </Notice>
  )
}
