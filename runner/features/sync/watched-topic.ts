import * as z from 'zod/mini'
import { matchesAny } from '../../../shared/smalltalk/patterns.ts'
import { amendCard } from '../../topics/card.ts'
import type { TopicContext } from '../../topics/feature.ts'
import type { TopicSync } from './topic-sync.ts'

const WATCHING = 'sync.watching'
const USED_AT = 'sync.usedAt'
const MOST_OUTSIDE = 100

/** A topic, with the patterns that it syncs: its own, or else the packages in its folder. */
export interface WatchedTopic extends TopicSync {
  readonly patterns: readonly string[]
}

/** From now on the topic watches the image, and comes first for its folder's questions. */
export function markUsed({ recorder, clock }: TopicContext): void {
  recorder.setLocal(WATCHING, true)
  recorder.setLocal(USED_AT, clock.now())
}

/** The topics that watch the image which answers now, the most recently used first. */
export function watchingAmong(topics: readonly TopicSync[]): TopicSync[] {
  const usedAt = ({ topic }: TopicSync): number =>
    topic.recorder.local(USED_AT, z.number()) ?? topic.card().createdAt
  return topics
    .filter(({ topic, binding }) => topic.recorder.local(WATCHING, z.boolean()) && binding.find())
    .sort((a, b) => usedAt(b) - usedAt(a))
}

export function withPatterns(parts: TopicSync, inFolder: readonly string[]): WatchedTopic {
  const { packages } = parts.topic.card()
  return { ...parts, patterns: packages.length > 0 ? packages : inFolder }
}

export function isInTurn({ topic }: TopicSync): boolean {
  return topic.card().turn !== undefined
}

/** The first topic whose packages cover all of `items`, or else some. None for no items. */
export function topicFor(
  topics: readonly WatchedTopic[],
  items: readonly { package: string }[],
): WatchedTopic | undefined {
  const names = [...new Set(items.map((each) => each.package))]
  const involved = topics.filter(({ patterns }) => names.some((name) => matchesAny(patterns, name)))
  const coversAll = ({ patterns }: WatchedTopic): boolean =>
    names.every((name) => matchesAny(patterns, name))
  // A renamed package may have left every topic's patterns.
  return names.length === 0 ? undefined : (involved.find(coversAll) ?? involved[0] ?? topics[0])
}

/** Lists those of the changed packages that the topic does not sync, so that it can adopt them. */
export function listOutside({ topic, patterns }: WatchedTopic, changed: readonly string[]): void {
  const listed = topic.recorder.head.watch?.outside ?? []
  const unlisted = new Set(
    changed.filter((name) => !matchesAny(patterns, name) && !listed.includes(name)),
  )
  if (unlisted.size === 0) return
  topic.recorder.setHead({ watch: { outside: [...listed, ...unlisted].slice(-MOST_OUTSIDE) } })
}

/** The card is written only when the count changes, since each write costs the relay rows. */
export function showConflicts({ recorder }: TopicContext, count: number): void {
  if ((recorder.head.card?.conflicts ?? 0) === count) return
  amendCard(recorder, { conflicts: count || undefined })
}

/** A topic that synced a package under its old name goes on syncing it under the new one. */
export function followRename({ recorder, card }: TopicContext, from: string, to: string): void {
  const before = card().packages
  const listed = recorder.head.watch?.outside ?? []
  if (before.length > 0 && !matchesAny(before, from)) return
  if (listed.includes(to)) {
    recorder.setHead({ watch: { outside: listed.filter((name) => name !== to) } })
  }
  if (before.length === 0) return
  const kept = before.filter((pattern) => pattern !== from)
  amendCard(recorder, { packages: matchesAny(kept, to) ? kept : [...kept, to] })
}
