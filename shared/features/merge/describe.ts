import type { MergeResult } from './schema.ts'

export function describeMerge({ state, from, into, conflicts, more }: MergeResult): string {
  if (state === 'merged') return `Merged ${from} into ${into}.`
  if (state === 'upToDate') return `Nothing to merge: ${into} has every commit of ${from}.`
  const count = conflicts.length + more
  const subject = count === 1 ? '1 conflict needs' : `${count} conflicts need`
  return `Nothing is merged yet: ${subject} a decision.`
}
