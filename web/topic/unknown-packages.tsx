import type { VNode } from 'preact'
import { matchesAny } from '../../shared/smalltalk/patterns.ts'
import { useQuery } from '../image/use-query.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { Notice } from '../ui/notice.tsx'

/** Before the first prompt, warns of the topic's packages that the image does not have. */
export function UnknownPackages(): VNode | null {
  const { card } = useOpenTopic().topic.head.value
  const unstarted = card?.status === 'initial' && card.packages.length > 0
  return unstarted ? <PackageCheck patterns={card.packages} /> : null
}

function PackageCheck({ patterns }: { patterns: readonly string[] }): VNode | null {
  const { id, items } = useOpenTopic().topic
  // Loading a baseline adds a line to the transcript.
  const { value } = useQuery('packages', { topic: id }, items.value.length)
  const baselines = useQuery('baselines', { topic: id }).value ?? []
  if (value?.from !== 'image') return null
  const unknown = patterns.filter((each) => !value.names.some((name) => matchesAny([each], name)))
  if (unknown.length === 0) return null
  const remedy =
    baselines.length > 0
      ? "Load the baseline in the panel's Sync tab."
      : "Unless it is to be a new one, choose “Set packages…” in the topic's menu."
  return (
    <Notice tone="muted" role="status">
      {`The image has no package ${unknown.join(' or ')}. ${remedy}`}
    </Notice>
  )
}
