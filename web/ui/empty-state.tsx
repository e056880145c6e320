import './empty-state.css'
import type { ComponentChildren, VNode } from 'preact'
import { Icon, type IconName } from './icon.tsx'

interface Props {
  icon: IconName
  title: string
  action?: VNode
  /** Tells the user what to do next. */
  children: ComponentChildren
}

export function EmptyState({ icon, title, action, children }: Props): VNode {
  return (
    <div class="empty-state">
      <span class="empty-state-icon">
        <Icon name={icon} size={22} />
      </span>
      <h2>{title}</h2>
      <p>{children}</p>
      {action}
    </div>
  )
}
