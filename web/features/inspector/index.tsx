import type { VNode } from 'preact'
import type { WebFeature } from '../../slots/feature.ts'
import { lazy } from '../../ui/lazy.tsx'
import { useInspection } from './inspection.ts'

export { useInspection }

const Inspector = lazy(
  async () => (await import('./inspector.tsx')).Inspector,
  () => null,
)

const EvaluationActions = lazy(
  async () => (await import('./evaluation-actions.tsx')).EvaluationActions,
  () => null,
)

export const LazyObjectWalker = lazy(
  async () => (await import('./object-walker.tsx')).ObjectWalker,
  () => null,
)

export const LazySessionActions = lazy(
  async () => (await import('./session-actions.tsx')).SessionActions,
  () => null,
)

export const inspectorUi: WebFeature = {
  slots: { overTopic: TopicInspector },
  footer: (item) =>
    item.kind === 'tool' && item.evaluation ? (
      <EvaluationActions item={item.item} evaluation={item.evaluation} />
    ) : null,
}

function TopicInspector(): VNode | null {
  const { subject, followsAgent } = useInspection()
  return subject.value || followsAgent.value ? <Inspector /> : null
}
