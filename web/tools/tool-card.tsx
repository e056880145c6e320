import './tools.css'
import type { VNode } from 'preact'
import type { ToolStatus } from '../../shared/protocol/entries.ts'
import type { ItemOf } from '../../shared/transcript/items.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { useRunnerAbsence } from '../status/topic-status.tsx'
import { Disclosure } from '../ui/disclosure.tsx'
import { Icon, type IconName } from '../ui/icon.tsx'
import { lazy } from '../ui/lazy.tsx'

const ToolDetails = lazy(
  async () => (await import('./tool-details.tsx')).ToolDetails,
  () => null,
  { preload: true },
)

const CATEGORY_ICONS = new Map<string, IconName>([
  ['read', 'file'],
  ['edit', 'edit'],
  ['delete', 'close'],
  ['search', 'search'],
  ['fetch', 'down'],
  ['think', 'spark'],
])

interface MarkProps {
  label: string
  tone: string
  icon?: IconName
}

const STATUSES: Record<ToolStatus, MarkProps> = {
  pending: { label: 'Waiting', tone: 'muted' },
  running: { label: 'Running', tone: 'accent', icon: 'spinner' },
  completed: { label: 'Done', tone: 'success', icon: 'check' },
  failed: { label: 'Failed', tone: 'danger' },
  cancelled: { label: 'Cancelled', tone: 'muted' },
}

export function ToolCard({ tool }: { tool: ItemOf<'tool'> }): VNode {
  const { title, category, status, input, content, approval } = tool
  const changedFiles = status === 'completed' && content.some(({ type }) => type === 'diff')
  const summary = (
    <>
      <Icon name={CATEGORY_ICONS.get(category) ?? 'terminal'} size={16} />
      <span class="tool-title truncate">
        {title}
        {approval && <small class="truncate">{approval}</small>}
      </span>
      {status === 'running' ? <RunningMark /> : <Mark {...STATUSES[status]} />}
    </>
  )
  return (
    <Disclosure class="card tool" summary={summary} openByDefault={changedFiles}>
      <ToolDetails input={input} content={content} />
      {!input && content.length === 0 && <p class="tool-section tool-caption">No output</p>}
    </Disclosure>
  )
}

/** Only the runner knows whether a call still runs. */
function RunningMark(): VNode {
  const absence = useRunnerAbsence(useOpenTopic().topic.runner)
  return absence ? (
    <Mark label={absence.label} tone={absence.tone} />
  ) : (
    <Mark {...STATUSES.running} />
  )
}

function Mark({ label, tone, icon }: MarkProps): VNode {
  return (
    <span class="status-label" data-tone={tone}>
      {icon && <Icon name={icon} size={16} />}
      <span class={icon && 'visually-hidden'}>{label}</span>
    </span>
  )
}
