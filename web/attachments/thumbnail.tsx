import type { VNode } from 'preact'
import { type Attachment, MAX_IMAGE_BYTES } from '../../shared/protocol/attachment.ts'
import { useBlobUrl } from '../tools/use-blob-url.ts'
import { Icon } from '../ui/icon.tsx'

/** SVG is left out: in its own tab it would run as a page of this origin. */
const PICTURE = /^image\/(png|jpeg|gif|webp)$/

export function hasThumbnail({ mimeType, blob }: Attachment): boolean {
  return PICTURE.test(mimeType) && blob.bytes <= MAX_IMAGE_BYTES
}

/** A small picture beside the file's name. Screen readers skip it. */
export function Thumbnail({ attachment }: { attachment?: Attachment }): VNode {
  return (
    <span class="file-thumbnail">
      {attachment && hasThumbnail(attachment) ? <Picture {...attachment} /> : <Icon name="file" />}
    </span>
  )
}

function Picture({ blob, mimeType }: Attachment): VNode {
  const { url } = useBlobUrl(blob, mimeType)
  return url ? <img src={url} alt="" /> : <Icon name="camera" />
}
