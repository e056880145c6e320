import type { VNode } from 'preact'
import { matchesAny } from '../../shared/smalltalk/patterns.ts'
import { Offer } from '../features/notifications/offer.tsx'
import { useQuery } from '../image/use-query.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { Notice } from '../ui/notice.tsx'

/** Advice above the composer, none of which the first paint needs. */
export function TopicHints(): VNode {
  const { card } = useOpenTopic().topic.head.value
  const unstarted = card?.status === 'initial' && card.packages.length > 0
  return (
    <>
      {unstarted && <UnknownPackages patterns={card.packages} />}
      {/* A phone hides the list, and the offer under it, just when there is something to wait for. */}
      {card?.status === 'working' && <Offer class="narrow-only" />}
    </>
  )
}

function UnknownPackages({ patterns }: { patterns: readonly string[] }): VNode | null {
  const { value } = useQuery('packages', { topic: useOpenTopic().topic.id })
  if (value?.from !== 'image') return null
  const unknown = patterns.filter((each) => !value.names.some((name) => matchesAny([each], name)))
  if (unknown.length === 0) return null
  return (
    <Notice tone="muted" role="status">
      {`The image has no package ${unknown.join(' or ')}. Unless it is to be a new one, choose “Set packages…” in the topic's menu.`}
    </Notice>
  )
}
