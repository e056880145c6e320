import { signal } from '@preact/signals'
import type { Difference } from '../../shared/protocol/sync.ts'
import { perTopic } from '../panel/per-topic.ts'
import { count } from '../ui/count.ts'
import { Task } from '../ui/task.ts'
import { toast } from '../ui/toast.tsx'

export type Side = 'image' | 'files'

export const useSync = perTopic(({ topic }) => {
  /** The side to keep, by the id of a conflict. */
  const keep = signal<Record<string, Side>>({})
  const syncing = new Task<void>()
  const refreshes = signal(0)
  const refresh = (): void => {
    refreshes.value++
  }
  return {
    keep,
    syncing,
    refreshes,
    refresh,
    async apply(direction: 'import' | 'export', shown: readonly Difference[]): Promise<void> {
      const decisions = Object.entries(keep.peek()).filter(([id]) =>
        shown.some((each) => each.id === id),
      )
      await syncing.run(async () => {
        const params = { direction, keep: Object.fromEntries(decisions) }
        const { applied, unlisted } = await topic.control('sync', params)
        keep.value = {}
        toast(`Synced ${count(applied.length + (unlisted?.applied ?? 0), 'definition')}`)
      })
      refresh()
    },
  }
})
