import { effect, signal } from '@preact/signals'
import { readLocal, writeLocal } from '../platform/local-text.ts'

export const theme = signal(readLocal('theme'))

export function applyTheme(): void {
  effect(() => {
    document.documentElement.dataset.theme = theme.value
    writeLocal('theme', theme.value)
  })
}
