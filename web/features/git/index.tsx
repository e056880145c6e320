import type { VNode } from 'preact'
import type { WebFeature } from '../../slots/feature.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { lazy } from '../../ui/lazy.tsx'

/** The top of the Review tab. */
export const GitSection = lazy(
  async () => (await import('./git-section.tsx')).GitSection,
  () => null,
)

const BranchLine = lazy(
  async () => (await import('./branch-line.tsx')).BranchLine,
  () => null,
)

export const gitUi: WebFeature = { slots: { belowHeader: TopicBranch } }

function TopicBranch(): VNode | null {
  const git = useOpenTopic().topic.head.value.card?.git
  return git ? <BranchLine git={git} /> : null
}
