import './install.css'
import type { VNode } from 'preact'
import { Button, IconButton } from '../ui/button.tsx'
import { updateReady } from './updates.ts'

/** The page never reloads by itself, since a form may be half filled in. */
export function UpdateNotice(): VNode {
  return (
    <aside class="toasts" aria-label="Update">
      <div class="toast update-notice">
        <p role="status">A new version is ready. Drafts are kept.</p>
        <Button variant="primary" onClick={() => location.reload()}>
          Update
        </Button>
        <IconButton icon="close" label="Later" onClick={() => (updateReady.value = false)} />
      </div>
    </aside>
  )
}
