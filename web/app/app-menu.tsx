import type { VNode } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import { WEB_FEATURES } from '../features/index.ts'
import { ActionMenu } from '../palette/action-menu.tsx'
import type { PaletteAction } from '../palette/actions.ts'
import { followKeys } from '../palette/follow-keys.ts'
import { ChordKeys } from '../palette/keys.tsx'
import type { MenuLook } from '../palette/lazy-menu.tsx'
import { Palette } from '../palette/palette.tsx'
import { SHORTCUTS } from '../palette/shortcuts.ts'
import { ShortcutsSheet } from '../palette/shortcuts-sheet.tsx'
import { useClient } from '../state/session.ts'
import { type AppDialog, showDialog } from '../state/shown-dialog.tsx'
import { Button } from '../ui/button.tsx'
import { isTouch } from '../ui/pointer.ts'
import { focusSearch, navigationActions } from './navigation-actions.ts'
import { theme } from './theme.ts'

const DIALOGS: PaletteAction[] = [
  ...WEB_FEATURES.flatMap(({ appMenu = [] }) => appMenu),
  {
    label: 'Runners…',
    run: async () => showDialog((await import('../runners/runners-dialog.tsx')).RunnersDialog),
  },
]
const COMMANDS = WEB_FEATURES.flatMap(({ commands = [] }) => commands)

// The palette loads with the menu, so that keys typed right after its shortcut are not lost.
const AppPalette: AppDialog = ({ onClose }) => <Palette onSearch={focusSearch} onClose={onClose} />

const PALETTE = { ...SHORTCUTS.palette, run: () => showDialog(AppPalette) }
const KEYBOARD: PaletteAction[] = [
  PALETTE,
  { ...SHORTCUTS.sheet, run: () => showDialog(ShortcutsSheet) },
]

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
  const unlisted = [...navigationActions(useClient()), ...COMMANDS]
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
      <ChordKeys chord={PALETTE.chord} />
    </Button>
  )
}
