import './attachments.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { describeSize } from '../../shared/attachments/size.ts'
import type { Attachment } from '../../shared/protocol/attachment.ts'
import { useOpenTopic } from '../topic/open-topic.ts'
import { attempt } from '../ui/toast.tsx'
import { hasThumbnail, Thumbnail } from './thumbnail.tsx'

/** Safari asks before it downloads, and reads the address only then. */
const ADDRESS_LIFE_MS = 60_000

export function SentFiles({ attachments }: { attachments: readonly Attachment[] }): VNode {
  return (
    <ul class="plain-list files sent-files" aria-label="Attachments">
      {attachments.map((attachment) => (
        <li key={attachment.blob.id}>
          <SentFile attachment={attachment} />
        </li>
      ))}
    </ul>
  )
}

function SentFile({ attachment }: { attachment: Attachment }): VNode {
  const { topic } = useOpenTopic()
  const fetching = useSignal(false)

  async function download(): Promise<void> {
    if (fetching.value) return
    fetching.value = true
    await attempt(async () => save(attachment.name, await topic.readBlob(attachment.blob)))
    fetching.value = false
  }

  return (
    <button type="button" class="file" data-picture={hasThumbnail(attachment)} onClick={download}>
      <Thumbnail attachment={attachment} />
      <span class="file-text">
        <span class="truncate">
          <span class="visually-hidden">Download </span>
          {attachment.name}
        </span>
        <small>{fetching.value ? 'Downloading…' : describeSize(attachment)}</small>
      </span>
    </button>
  )
}

function save(name: string, bytes: BlobPart): void {
  // With its own type, a page that someone attached could be opened as part of this origin.
  const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), ADDRESS_LIFE_MS)
}
