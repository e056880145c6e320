import { join } from 'node:path'
import type { Hit, Hits } from '../../../shared/features/search/schema.ts'
import type { Entry } from '../../../shared/protocol/entries.ts'
import type { QueryParams } from '../../../shared/protocol/queries.ts'
import type { RunnerOptions } from '../../options.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { TextIndex } from './text-index.ts'

export interface Search {
  feature(topic: TopicContext): TopicFeature
  /** Takes an entry that its topic's feature did not see written. */
  add(topic: string, entry: Entry): void
  find(params: QueryParams<'search'>): Promise<Hits>
}

/** Keeps the text of this runner's transcripts, since the relay cannot read its own copy. */
export function createSearch({
  dataDir,
  report,
}: Pick<RunnerOptions, 'dataDir' | 'report'>): Search {
  const indexes = new Map<string, TextIndex>()
  return {
    feature({ id, clock }) {
      const index = new TextIndex(join(dataDir, 'search', `${id}.v1.jsonl`), clock, report)
      indexes.set(id, index)
      return {
        recorded: (entry) => index.add(entry),
        stop: () => index.stop(),
        erased() {
          indexes.delete(id)
          return index.erase()
        },
      }
    },
    add: (topic, entry) => indexes.get(topic)?.add(entry),
    async find({ text, limit }) {
      // One beyond the limit tells whether there are more.
      let hits: Hit[] = []
      for (const [topic, index] of indexes) {
        const found = (await index.find(text, limit + 1)).map((hit) => ({ ...hit, topic }))
        hits = [...hits, ...found].sort((a, b) => b.item - a.item).slice(0, limit + 1)
      }
      return { hits: hits.slice(0, limit), more: hits.length > limit }
    },
  }
}
