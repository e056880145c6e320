import type { VNode } from 'preact'
import { Icon } from './icon.tsx'

export function Activity({ label }: { label: string }): VNode {
  return (
    <p class="meta">
      <Icon name="spinner" size={16} />
      {label}
    </p>
  )
}
