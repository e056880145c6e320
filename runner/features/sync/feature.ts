import { matchesAny } from '../../../shared/smalltalk/patterns.ts'
import { amendCard } from '../../topics/card.ts'
import type { TopicFeature } from '../../topics/feature.ts'
import { fitResult } from './describe.ts'
import { boundSync, type TopicSync, takeNews, tellAgentOfExport } from './topic-sync.ts'
import { TurnChanges } from './turn-changes.ts'
import { unlessSlow } from './unless-slow.ts'
import { Watcher } from './watcher.ts'

export function syncFeature(parts: TopicSync, dataDir: string): TopicFeature {
  const { topic, binding, folder } = parts
  const watcher = new Watcher(parts)
  const turns = new TurnChanges(parts, dataDir)

  /** Without an early look, the first edit on either side would have nothing to be measured from. */
  async function noteAgreement(): Promise<void> {
    if (!binding.find()) return
    const look = folder().then((sync) => sync.look(topic.card().packages))
    await unlessSlow(topic.clock, look)
  }

  return {
    queries: {
      async syncStatus() {
        // A query has no effects, so it binds nothing; `use` is here to say what is in the way.
        if (!binding.find()) await binding.use()
        return (await folder()).status(topic.card().packages)
      },
    },
    controls: {
      async sync({ direction, keep = {} }) {
        const sync = await boundSync(parts)
        const result = await sync.apply(direction, topic.card().packages, keep)
        const exported = result.applied.filter(({ id, side }) => (keep[id] ?? side) === 'image')
        tellAgentOfExport(topic, exported)
        if (result.after.differences.every(({ side }) => side !== 'image' && side !== 'lost')) {
          watcher.withdraw()
        }
        return fitResult(result)
      },
      undoChanges: ({ item }) => turns.undo(item),
      async setPackages({ packages: typed }) {
        const packages = [...new Set(typed.map((pattern) => pattern.trim()).filter(Boolean))]
        const listed = topic.recorder.head.watch?.outside ?? []
        amendCard(topic.recorder, { packages })
        const outside = listed.filter((name) => !matchesAny(packages, name))
        topic.recorder.setHead({ watch: { outside } })
        await noteAgreement()
        await watcher.checkSoon()
      },
    },
    directoryChosen: noteAgreement,
    async beforeTurn({ blocks }) {
      await turns.begin()
      watcher.start()
      const text = takeNews(topic)
      if (text) blocks.push({ type: 'text', text })
    },
    async afterTurn({ id }) {
      await turns.end(id)
      await watcher.checkSoon()
    },
    stop() {
      watcher.stop()
      turns.stop()
    },
    erased: () => turns.erase(),
  }
}
