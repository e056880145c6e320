import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import type { BlobRef } from '../../shared/protocol/content.ts'
import { messageOf } from '../../shared/protocol/problem.ts'
import { useOpenTopic } from '../topic/open-topic.ts'

/** Not SVG: opened in a tab of its own, it would be a document of this origin. */
const RASTER = /^image\/(png|jpeg|gif|webp|avif|bmp)$/

export function BlobImage({ blob, mimeType }: { blob: BlobRef; mimeType: string }): VNode {
  const { topic } = useOpenTopic()
  const url = useSignal('')
  const note = useSignal('Loading the image…')
  const showable = RASTER.test(mimeType)

  useEffect(() => {
    if (!showable) return undefined
    const unmounted = new AbortController()
    topic.readBlob(blob, unmounted.signal).then(
      (bytes) => {
        if (unmounted.signal.aborted) return
        url.value = URL.createObjectURL(new Blob([bytes], { type: mimeType }))
      },
      (error) => {
        if (!unmounted.signal.aborted) note.value = messageOf(error)
      },
    )
    return () => {
      unmounted.abort()
      URL.revokeObjectURL(url.peek())
    }
  }, [topic, blob.id, mimeType])

  if (!showable) return <p class="tool-caption">An image of type {mimeType} cannot be shown.</p>
  if (!url.value) return <p class="tool-caption">{note.value}</p>
  return <img class="tool-image" src={url.value} alt="The tool's output" />
}
