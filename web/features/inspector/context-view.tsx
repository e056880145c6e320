import type { VNode } from 'preact'
import type { ContextReport } from '../../../shared/features/inspector/schema.ts'
import { percentUsed } from '../../../shared/protocol/usage.ts'
import { useQuery } from '../../image/use-query.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { Disclosure } from '../../ui/disclosure.tsx'
import { Facts } from '../../ui/facts.tsx'
import { ModelInputView } from './model-input.tsx'
import { QueryStatus } from './parts.tsx'

const figure = (amount: number): string => amount.toLocaleString('en')

export function ContextView(): VNode {
  const { topic } = useOpenTopic()
  const { card, usage } = topic.head.value
  const answer = useQuery('modelContext', { topic: topic.id }, card?.lastTurn?.id)
  if (!answer.value) return <QueryStatus answer={answer} />
  const { revision } = answer.value
  return (
    <>
      <Facts facts={describe(answer.value, usage?.capacity)} />
      <p class="hint">The estimate errs on the high side, and leaves out your next prompt.</p>
      <Disclosure class="card" summary="Model input of the next request">
        <ModelInputView key={revision} point={{ revision }} />
      </Disclosure>
    </>
  )
}

function describe(
  { measured, estimate, compactions }: ContextReport,
  capacity: number | undefined,
): [label: string, value: string][] {
  const share = capacity ? ` (${percentUsed({ used: estimate, capacity })}%)` : ''
  return [
    [
      'Last request, measured',
      measured
        ? `${figure(measured.input)} tokens in, ${figure(measured.output)} out`
        : 'Not counted',
    ],
    ['Next request, estimated', `${figure(estimate)} tokens${share}`],
    ['Capacity', capacity ? `${figure(capacity)} tokens` : 'Unknown'],
    ['Compactions', figure(compactions)],
  ]
}
