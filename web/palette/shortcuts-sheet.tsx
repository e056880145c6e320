import type { VNode } from 'preact'
import { Dialog } from '../ui/dialog.tsx'
import { ChordKeys } from './keys.tsx'
import { SHORTCUTS } from './shortcuts.ts'

export function ShortcutsSheet({ onClose }: { onClose(): void }): VNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl class="shortcuts">
        {Object.values(SHORTCUTS).map((shortcut) => (
          <div key={shortcut.label}>
            <dt>{shortcut.label.replace('…', '')}</dt>
            <dd class="hint">
              <ChordKeys chord={shortcut.chord} />
              {shortcut === SHORTCUTS.answer && ' then Tab to a choice, and Enter'}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  )
}
