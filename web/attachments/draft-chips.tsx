import './attachments.css'
import type { VNode } from 'preact'
import { describeSize } from '../../shared/attachments/size.ts'
import { IconButton } from '../ui/button.tsx'
import type { DraftFile, DraftFiles } from './draft-files.ts'
import { Thumbnail } from './thumbnail.tsx'

export function DraftChips({ files }: { files: DraftFiles }): VNode {
  return (
    <ul class="plain-list files draft-files" aria-label="Files to send">
      {files.named.value.map((file) => (
        <li key={file.name} class="file">
          <Thumbnail attachment={file.attachment} />
          <span class="file-text">
            <span class="truncate">{file.name}</span>
            <Standing {...file} />
          </span>
          <IconButton
            icon="close"
            label={`Remove ${file.name}`}
            onClick={() => files.remove(file)}
          />
        </li>
      ))}
    </ul>
  )
}

function Standing({ name, attachment, error, progress = 0 }: DraftFile): VNode {
  if (attachment) return <small>{describeSize(attachment)}</small>
  if (error) return <small role="alert">{error}</small>
  return <progress aria-label={`Uploading ${name}`} value={progress} />
}
