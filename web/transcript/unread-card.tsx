import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { useOpenTopic } from '../state/open-topic.ts'
import { Facts } from '../ui/facts.tsx'
import { accountOf } from './account.ts'
import type { Unread } from './unread.ts'

/** Stands above the first unread item, and sums up what follows. */
export function UnreadCard({ unread: { first, last, isPartial } }: { unread: Unread }): VNode {
  const items = useOpenTopic().topic.items.value
  const facts = useMemo(
    () => accountOf(items.filter(({ item }) => item >= first && item <= last)),
    [items, first, last],
  )
  return (
    <section class="unread-card" aria-label="Since you last looked">
      <h3>Since you last looked</h3>
      {isPartial && <p class="hint">More is unread above, and is not counted here.</p>}
      <Facts facts={facts} />
    </section>
  )
}
