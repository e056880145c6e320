import type { ComponentChildren, VNode } from 'preact'
import { Activity } from '../ui/activity.tsx'
import { Failure } from '../ui/failure.tsx'
import { useImage } from './image-state.ts'
import type { QueryAnswer } from './use-query.ts'

interface Props<T> {
  answer: QueryAnswer<T>
  children(value: T): ComponentChildren
}

/** Shows a query's value, or why there is none yet. */
export function Answered<T>({ answer: { value, error }, children }: Props<T>): VNode {
  const { runnerBlocker } = useImage()
  if (value !== undefined) return <>{children(value)}</>
  return (
    <div class="panel-section">
      <Failure error={error} />
      {!error && !runnerBlocker && <Activity label="Loading…" />}
    </div>
  )
}
