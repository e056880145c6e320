import { signal } from '@preact/signals'
import type { Arrangement, TopicOrder } from '../../shared/client/workspace/arrange.ts'
import { readLocal, writeLocal } from '../platform/local-text.ts'

const SORT = 'topic-order'
export const ORDERS: [TopicOrder, string][] = [
  ['updated', 'Sort by activity'],
  ['created', 'Sort by newest'],
  ['title', 'Sort by title'],
]

/** Only the order outlasts a reload: a forgotten filter would hide topics that need a human. */
export const arrangement = signal<Arrangement>({
  sort: ORDERS.find(([order]) => order === readLocal(SORT))?.[0] ?? 'updated',
})

export function arrange(changes: Arrangement): void {
  arrangement.value = { ...arrangement.peek(), ...changes }
  if (changes.sort) writeLocal(SORT, changes.sort)
}
