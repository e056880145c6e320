import './attachments.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { describeSize } from '../../shared/attachments/size.ts'
import type { Attachment } from '../../shared/protocol/attachment.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { useBlobUrl } from '../tools/use-blob-url.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Icon } from '../ui/icon.tsx'
import { attempt } from '../ui/toast.tsx'
import { hasThumbnail, Thumbnail } from './thumbnail.tsx'

/** How long a download's URL stays valid. Safari reads it only after the user has confirmed. */
const ADDRESS_LIFE_MS = 60_000

export function SentFiles({ attachments }: { attachments: readonly Attachment[] }): VNode {
  return (
    <ul class="plain-list files sent-files" aria-label="Attachments">
      {attachments.map((attachment) => (
        <li key={attachment.blob.id}>
          {hasThumbnail(attachment) ? (
            <SentPicture attachment={attachment} />
          ) : (
            <SentFile attachment={attachment} />
          )}
        </li>
      ))}
    </ul>
  )
}

/** A picture that a tap enlarges. If it cannot be loaded or decoded, it is shown as a file. */
function SentPicture({ attachment }: { attachment: Attachment }): VNode {
  const { name, blob, mimeType } = attachment
  const { url, error } = useBlobUrl(blob, mimeType)
  const broken = useSignal(false)
  const enlarged = useSignal(false)
  const { download } = useDownload(attachment)
  if (error || broken.value) return <SentFile attachment={attachment} />
  return (
    <>
      <button
        type="button"
        class="picture"
        aria-label={`Enlarge ${name}`}
        disabled={!url}
        onClick={() => (enlarged.value = true)}
      >
        {url ? (
          <img src={url} alt={name} onError={() => (broken.value = true)} />
        ) : (
          <Icon name="camera" />
        )}
      </button>
      {enlarged.value && (
        <Dialog title={name} onClose={() => (enlarged.value = false)}>
          <img class="picture-whole" src={url} alt={name} />
          <div class="dialog-footer">
            <Button data-harmless onClick={download}>
              Download ({describeSize(attachment)})
            </Button>
          </div>
        </Dialog>
      )}
    </>
  )
}

function SentFile({ attachment }: { attachment: Attachment }): VNode {
  const { fetching, download } = useDownload(attachment)
  return (
    <button type="button" class="file" onClick={download}>
      <Thumbnail />
      <span class="file-text">
        <span class="truncate">
          <span class="visually-hidden">Download </span>
          {attachment.name}
        </span>
        <small>{fetching ? 'Downloading…' : describeSize(attachment)}</small>
      </span>
    </button>
  )
}

function useDownload({ name, blob }: Attachment): { fetching: boolean; download(): Promise<void> } {
  const { topic } = useOpenTopic()
  const fetching = useSignal(false)
  async function download(): Promise<void> {
    if (fetching.value) return
    fetching.value = true
    await attempt(async () => save(name, await topic.readBlob(blob)))
    fetching.value = false
  }
  return { fetching: fetching.value, download }
}

function save(name: string, bytes: BlobPart): void {
  // The real type is dropped, or an attached HTML file could be opened as a page of this origin.
  const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), ADDRESS_LIFE_MS)
}
