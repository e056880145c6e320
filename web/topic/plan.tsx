import type { VNode } from 'preact'
import type { PlanStep } from '../../shared/protocol/head.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { Disclosure } from '../ui/disclosure.tsx'
import { Icon, type IconName } from '../ui/icon.tsx'

const LOOKS: Record<PlanStep['status'], { icon: IconName; label: string }> = {
  pending: { icon: 'circle', label: 'To do' },
  in_progress: { icon: 'chevron', label: 'In progress' },
  completed: { icon: 'done', label: 'Done' },
}

export function Plan(): VNode | null {
  const steps = useOpenTopic().topic.head.value.plan ?? []
  if (steps.length === 0) return null
  const left = steps.filter(({ status }) => status !== 'completed')
  const current = left.find(({ status }) => status === 'in_progress') ?? left[0]
  const summary = (
    <>
      <Icon name="list" size={16} />
      <b>
        Plan {steps.length - left.length}/{steps.length}
      </b>
      <span class="truncate">{current?.text ?? 'All done'}</span>
    </>
  )
  return (
    <Disclosure class="card plan" summary={summary}>
      <ol class="plain-list" aria-label="Plan">
        {steps.map(({ text, status }, index) => (
          <li key={index} data-status={status}>
            <Icon name={LOOKS[status].icon} size={16} />
            <span class="visually-hidden">{LOOKS[status].label}: </span>
            {text}
          </li>
        ))}
      </ol>
    </Disclosure>
  )
}
