import './notice.css'
import type { VNode } from 'preact'
import { Icon } from './icon.tsx'

interface Props {
  tone: 'muted' | 'warning' | 'danger'
  role?: 'alert' | 'status'
  /** A button that resolves the problem. */
  action?: VNode | false
  children: string
}

export function Notice({ tone, role, action, children }: Props): VNode {
  return (
    <div class="notice" data-tone={tone} role={role}>
      <Icon name={tone === 'muted' ? 'info' : 'alert'} size={16} />
      <p class="plain-text">
        <WithCommands text={children} />
      </p>
      {action}
    </div>
  )
}

/** Shows the text between backticks as code. */
export function WithCommands({ text }: { text: string }): VNode {
  const parts = text.split(/`([^`\n]+)`/)
  return <>{parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>
}
