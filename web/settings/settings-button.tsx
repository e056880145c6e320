import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { IconButton } from '../ui/button.tsx'
import { lazy } from '../ui/lazy.tsx'

const GlobalSettingsDialog = lazy<{ onClose(): void }>(
  async () => (await import('./settings-dialog.tsx')).GlobalSettingsDialog,
  () => null,
)

export function SettingsButton(): VNode {
  const open = useSignal(false)
  return (
    <>
      <IconButton icon="sliders" label="Settings" onClick={() => (open.value = true)} />
      {open.value && <GlobalSettingsDialog onClose={() => (open.value = false)} />}
    </>
  )
}
