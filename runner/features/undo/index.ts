import { dirname, join } from 'node:path'
import { defineFeature } from '../../core/feature.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { OverwriteHistory, sync } from '../sync/index.ts'
import { findEntry, lineOf, withTexts } from './restore.ts'
import { TurnChanges, type UndoParts } from './turn-changes.ts'
import { TurnRecords } from './turn-records.ts'
import { Writers } from './turn-tracker.ts'
import { Undo } from './undo.ts'

const PAGE = 20

export interface UndoApi {
  /** Gives what `work` changes a card that can be undone. The topic must be idle meanwhile. */
  asTurn<T>(topic: TopicContext, work: () => Promise<T>): Promise<T>
  /** The names of the classes and methods that the turn `item` changed, or else the latest turn. */
  changedDefinitions(topic: TopicContext, item?: number): Promise<string[]>
}

/** Takes back a turn's changes, and restores what a sync overwrote. */
export const undo = defineFeature({
  name: 'undo',
  needs: { sync },
  // What a goal's check imports counts among the turn's changes.
  after: ['goals'],
  start({ dataDir }, { sync }) {
    const writers = new Writers()
    const changes = new WeakMap<TopicContext, TurnChanges>()
    const api: UndoApi = {
      asTurn: (topic, work) => changes.get(topic)?.asTurn(work) ?? work(),
      changedDefinitions: async (topic, item) => changes.get(topic)?.changedDefinitions(item) ?? [],
    }
    return {
      api,
      forTopic(topic, binding) {
        const parts: UndoParts = {
          ...sync.partsOf(topic, binding),
          forFolder: (srcDir) => sync.forFolder(srcDir, binding),
          records: new TurnRecords(join(dataDir, 'turns', topic.id)),
          home: dirname(dataDir),
          dataDir,
          writers,
        }
        const turns = new TurnChanges(parts)
        changes.set(topic, turns)
        return undoFeature(parts, turns)
      },
    }
  },
})

function undoFeature(parts: UndoParts, turns: TurnChanges): TopicFeature {
  const { topic, folder, records, dataDir } = parts
  const undo = new Undo(parts, turns)
  const openHistory = async (): Promise<OverwriteHistory> =>
    new OverwriteHistory(dataDir, (await folder()).srcDir)

  return {
    queries: {
      undoPlan: ({ item }) => undo.plan(item),
      async syncHistory({ after }) {
        const [dir, history] = [await topic.directory(), await openHistory()]
        const ids = await history.ids()
        const start = after === undefined ? 0 : ids.indexOf(after) + 1
        const entries = (await history.list(start, start + PAGE)).map((each) => lineOf(dir, each))
        return { entries, more: ids.length > start + PAGE }
      },
      async syncHistoryEntry({ id }) {
        const history = await openHistory()
        return withTexts(await topic.directory(), await findEntry(history, id), history)
      },
    },
    controls: {
      undoChanges: ({ item, take }) => undo.undo(item, take),
      redoChanges: ({ item }) => undo.redo(item),
      restoreHistory: ({ id, only }) => undo.restore(id, only),
    },
    beforeTurn: ({ id }) => turns.begin(id),
    afterTurn: ({ id }) => turns.end(id),
    // A turn whose agent failed or died has no `afterTurn`.
    turnEnded: ({ id }) => void turns.end(id),
    recorded: (entry) => turns.tracker?.noteEntry(entry),
    stop: () => turns.stop(),
    erased: () => turns.settled().then(() => records.erase()),
  }
}
