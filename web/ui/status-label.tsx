import type { VNode } from 'preact'
import { Icon, type IconName } from './icon.tsx'

export interface Look {
  label: string
  tone: 'muted' | 'accent' | 'success' | 'warning' | 'danger'
  icon: IconName
}

export function StatusLabel({ label, tone, icon }: Look): VNode {
  return (
    <span class="status-label" data-tone={tone}>
      <Icon name={icon} size={14} />
      {label}
    </span>
  )
}
