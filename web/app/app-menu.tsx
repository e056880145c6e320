import type { VNode } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import { FEATURES } from '../features/index.ts'
import { ActionMenu } from '../palette/action-menu.tsx'
import type { Action } from '../palette/actions.ts'
import { followKeys } from '../palette/follow-keys.ts'
import { Keys } from '../palette/keys.tsx'
import type { MenuLook } from '../palette/lazy-menu.tsx'
import { Palette } from '../palette/palette.tsx'
import { SHORTCUTS } from '../palette/shortcuts.ts'
import { ShortcutsSheet } from '../palette/shortcuts-sheet.tsx'
import { useClient } from '../state/session.ts'
import { type AppDialog, showDialog } from '../state/shown-dialog.tsx'
import { Button } from '../ui/button.tsx'
import { isTouch } from '../ui/pointer.ts'
import { moves, search } from './moves.ts'
import { theme } from './theme.ts'

const DIALOGS: Action[] = [
  ...FEATURES.flatMap(({ appMenu = [] }) => appMenu),
  {
    label: 'Runners…',
    run: async () => showDialog((await import('../runners/runners-dialog.tsx')).RunnersDialog),
  },
]
const COMMANDS = FEATURES.flatMap(({ commands = [] }) => commands)

// The palette comes with the menu, so that no key typed after its chord is lost.
const AppPalette: AppDialog = ({ onClose }) => <Palette onSearch={search} onClose={onClose} />

const PALETTE = { ...SHORTCUTS.palette, run: () => showDialog(AppPalette) }
const KEYBOARD: Action[] = [PALETTE, { ...SHORTCUTS.sheet, run: () => showDialog(ShortcutsSheet) }]

const THEMES = [
  { value: '', label: 'System theme' },
  { value: 'light', label: 'Light theme' },
  { value: 'dark', label: 'Dark theme' },
]

export function AppMenu(look: MenuLook): VNode {
  useLayoutEffect(followKeys, [])
  const themes = THEMES.map(({ value, label }) => ({
    label,
    checked: theme.value === value,
    run: () => (theme.value = value),
  }))
  const unlisted = [...moves(useClient()), ...COMMANDS]
  return (
    <ActionMenu
      {...look}
      scope="App"
      groups={[DIALOGS, isTouch() ? [] : KEYBOARD, themes]}
      unlisted={isTouch() ? [...unlisted, ...KEYBOARD] : unlisted}
    />
  )
}

export function PaletteButton(): VNode | null {
  if (isTouch()) return null
  return (
    <Button variant="quiet" title={PALETTE.label} aria-haspopup="dialog" onClick={PALETTE.run}>
      <span class="visually-hidden">{PALETTE.label}</span>
      <Keys chord={PALETTE.chord} />
    </Button>
  )
}
