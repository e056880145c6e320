import type { VNode } from 'preact'
import type { BlobRef } from '../../shared/protocol/content.ts'
import { WithCommands } from '../ui/notice.tsx'
import { useBlobUrl } from './use-blob-url.ts'

/** SVG is left out because, opened in its own tab, it would run as a document of this origin. */
const RASTER = /^image\/(png|jpeg|gif|webp|avif|bmp)$/

interface Props {
  blob: BlobRef
  mimeType: string
}

export function BlobImage({ blob, mimeType }: Props): VNode {
  if (RASTER.test(mimeType)) return <Raster blob={blob} mimeType={mimeType} />
  return <p class="tool-caption">An image of type {mimeType} cannot be shown.</p>
}

function Raster({ blob, mimeType }: Props): VNode {
  const { url, error } = useBlobUrl(blob, mimeType)
  if (!url)
    return (
      <p class="tool-caption">
        <WithCommands text={error ?? 'Loading the image…'} />
      </p>
    )
  return <img class="tool-image" src={url} alt="The tool's output" />
}
