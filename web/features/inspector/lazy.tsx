import type { VNode } from 'preact'
import type { Evaluated } from '../../../shared/features/inspector/schema.ts'
import { lazy } from '../../ui/lazy.tsx'
import { useInspection } from './inspection.ts'

const Inspector = lazy(
  async () => (await import('./inspector.tsx')).Inspector,
  () => null,
)

export const EvaluationActions = lazy<{ item: number; evaluation: Evaluated }>(
  async () => (await import('./evaluation-actions.tsx')).EvaluationActions,
  () => null,
)

export function TopicInspector(): VNode | null {
  const { subject, followsAgent } = useInspection()
  return subject.value || followsAgent.value ? <Inspector /> : null
}
