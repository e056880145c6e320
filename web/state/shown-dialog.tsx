import { signal } from '@preact/signals'
import type { FunctionComponent, VNode } from 'preact'

export type AppDialog = FunctionComponent<{ onClose(): void }>

export const shownDialog = signal<AppDialog | undefined>(undefined)

/** It stands outside the sidebar, which a narrow window hides while the shortcuts still work. */
export function ShownDialog(): VNode | null {
  const Shown = shownDialog.value
  return Shown ? <Shown onClose={() => (shownDialog.value = undefined)} /> : null
}

export async function showSettings(): Promise<void> {
  shownDialog.value = (
    await import('../features/settings/settings-dialog.tsx')
  ).GlobalSettingsDialog
}
