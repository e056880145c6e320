import { useSignal } from '@preact/signals'
import { useEffect } from 'preact/hooks'
import type { BlobRef } from '../../shared/protocol/content.ts'
import { messageOf } from '../../shared/protocol/problem.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { useRunnerReturn } from '../state/use-runner-return.ts'

interface Loaded {
  readonly url?: string
  readonly error?: string
}

/** A URL for a blob of the open topic, valid while the component is mounted. */
export function useBlobUrl(blob: BlobRef, type: string): Loaded {
  const { topic } = useOpenTopic()
  const loaded = useSignal<Loaded>({})
  const retries = useSignal(0)
  useRunnerReturn(() => {
    if (loaded.peek().error) retries.value++
  })
  useEffect(() => {
    const unmounted = new AbortController()
    topic.readBlob(blob, unmounted.signal).then(
      (bytes) => {
        if (unmounted.signal.aborted) return
        loaded.value = { url: URL.createObjectURL(new Blob([bytes], { type })) }
      },
      (error) => {
        if (!unmounted.signal.aborted) loaded.value = { error: messageOf(error) }
      },
    )
    return () => {
      unmounted.abort()
      URL.revokeObjectURL(loaded.peek().url ?? '')
    }
  }, [topic, blob.id, type, retries.value])
  return loaded.value
}
