import { useSignal } from '@preact/signals'
import type { FunctionComponent, VNode } from 'preact'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { attempt } from '../ui/toast.tsx'
import { THEMES, theme } from './theme.ts'

type AppDialog = FunctionComponent<{ onClose(): void }>

/** Each entry's label, and the dialog that it opens. */
const ENTRIES: [label: string, load: () => Promise<AppDialog>][] = [
  [
    'Notifications…',
    async () => (await import('../notifications/notifications-dialog.tsx')).NotificationsDialog,
  ],
  ['Devices…', async () => (await import('../devices/devices-dialog.tsx')).DevicesDialog],
  ['Runners…', async () => (await import('../runners/runners-dialog.tsx')).RunnersDialog],
]

export function AppMenu(): VNode {
  const shown = useSignal<AppDialog | undefined>(undefined)
  const Shown = shown.value
  return (
    <>
      <Menu icon="more" label="Menu">
        {ENTRIES.map(([label, load]) => (
          <MenuItem key={label} onSelect={() => attempt(async () => (shown.value = await load()))}>
            {label}
          </MenuItem>
        ))}
        <hr />
        {THEMES.map(({ value, label }) => (
          <MenuItem
            key={value}
            checked={theme.value === value}
            onSelect={() => (theme.value = value)}
          >
            {label}
          </MenuItem>
        ))}
      </Menu>
      {Shown && <Shown onClose={() => (shown.value = undefined)} />}
    </>
  )
}
