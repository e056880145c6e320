import { join } from 'node:path'
import type { Hit } from '../../../shared/features/search/schema.ts'
import type { Entry } from '../../../shared/protocol/entries.ts'
import { defineFeature } from '../../core/feature.ts'
import { TextIndex } from './text-index.ts'

/** Keeps the text of this runner's transcripts, since the relay cannot read its own copy. */
export const transcriptSearch = defineFeature({
  name: 'search',
  start({ dataDir, report }) {
    const indexes = new Map<string, TextIndex>()
    return {
      forTopic({ id, clock }) {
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
      api: {
        /** Indexes an entry that was written before its topic was loaded. */
        add: (topic: string, entry: Entry): void => indexes.get(topic)?.add(entry),
      },
      queries: {
        async search({ text, limit }) {
          // One beyond the limit tells whether there are more.
          let hits: Hit[] = []
          for (const [topic, index] of indexes) {
            const found = (await index.find(text, limit + 1)).map((hit) => ({ ...hit, topic }))
            hits = [...hits, ...found].sort((a, b) => b.item - a.item).slice(0, limit + 1)
          }
          return { hits: hits.slice(0, limit), more: hits.length > limit }
        },
      },
    }
  },
})
