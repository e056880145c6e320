import { signal } from '@preact/signals'
import { fitDecisions } from '../../../shared/features/sync/client.ts'
import {
  type ChangeAuthor,
  type Difference,
  nameOfAuthor,
  type SyncResult,
} from '../../../shared/features/sync/schema.ts'
import { perTopic } from '../../state/per-topic.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { count } from '../../ui/count.ts'
import { toast } from '../../ui/toast.tsx'

export type KeptSide = 'image' | 'files'

export const useSync = perTopic(({ topic }) => {
  /** The side to keep, by the id of a conflict. */
  const keep = signal<Record<string, KeptSide>>({})
  const syncing = new AsyncAction<SyncResult>()
  const refreshes = signal(0)
  const refresh = (): void => {
    refreshes.value++
  }

  async function run(start: () => Promise<SyncResult>): Promise<void> {
    await syncing.run(async () => {
      const result = await start()
      const { applied, unlisted, notLoaded = [] } = result
      const carried = applied.length + (unlisted?.applied ?? 0)
      if (notLoaded.length === 0) toast(`Synced ${count(carried, 'definition')}`)
      return result
    })
    refresh()
  }

  return {
    keep,
    syncing,
    refreshes,
    refresh,
    decide(conflicts: readonly Difference[], side: KeptSide): void {
      keep.value = { ...keep.peek(), ...Object.fromEntries(conflicts.map(({ id }) => [id, side])) }
    },
    apply: (direction: 'import' | 'export', shown: readonly Difference[]): Promise<void> =>
      run(async () => {
        const ids = new Set(shown.map(({ id }) => id))
        const decisions = Object.entries(keep.peek()).filter(([id]) => ids.has(id))
        const result = await topic.control('sync', { direction, ...fitDecisions(decisions) })
        keep.value = {}
        return result
      }),
    take: (id: string, author: ChangeAuthor): Promise<void> =>
      run(() => topic.control('takeChanges', { ids: [id], from: nameOfAuthor(author) })),
  }
})
