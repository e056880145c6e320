import { signal } from '@preact/signals'
import type { FunctionComponent, VNode } from 'preact'

export type AppDialog = FunctionComponent<{ onClose(): void }>

const shownDialog = signal<AppDialog | undefined>(undefined)

export function showDialog(dialog: AppDialog): void {
  shownDialog.value = dialog
}

/** It is drawn outside the sidebar, which a narrow window hides while the shortcuts still work. */
export function ShownDialog(): VNode | null {
  const Shown = shownDialog.value
  return Shown ? <Shown onClose={() => (shownDialog.value = undefined)} /> : null
}
