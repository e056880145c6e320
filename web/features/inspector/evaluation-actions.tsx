import './inspector.css'
import type { VNode } from 'preact'
import type { ViewRequest } from '../../../shared/features/inspector/objects.ts'
import type { Evaluated } from '../../../shared/features/inspector/state.ts'
import { formatRef } from '../../../shared/smalltalk/mentions.ts'
import { Button } from '../../ui/button.tsx'
import { useInspection } from './inspection.ts'

export function describeRequest(request: ViewRequest): string {
  return request.kind === 'browse' ? `Browse ${formatRef(request.ref)}` : `Inspect ${request.text}`
}

/** Buttons under an evaluation's card that open its inspector and whatever it asked to show. */
export function EvaluationActions({
  item,
  evaluation,
}: {
  item: number
  evaluation: Evaluated
}): VNode {
  const { show } = useInspection()
  return (
    <div class="evaluation-actions">
      <Button variant="quiet" icon="search" onClick={() => show({ kind: 'evaluation', item })}>
        Inspect
      </Button>
      {evaluation.requests.map((request, index) => (
        <Button
          key={index}
          variant="quiet"
          icon="spark"
          title="The agent asked to show this"
          onClick={() => show({ kind: 'requests', requests: [request] })}
        >
          <span class="truncate">{describeRequest(request)}</span>
        </Button>
      ))}
    </div>
  )
}
