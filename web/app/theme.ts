import { effect, signal } from '@preact/signals'
import { readLocal, writeLocal } from '../platform/local-text.ts'

export const THEMES = [
  { value: '', label: 'System theme' },
  { value: 'light', label: 'Light theme' },
  { value: 'dark', label: 'Dark theme' },
]

export const theme = signal(readLocal('theme'))

export function applyTheme(): void {
  effect(() => {
    document.documentElement.dataset.theme = theme.value
    writeLocal('theme', theme.value)
  })
}
