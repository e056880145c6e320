import * as z from 'zod/mini'
import type { Entry } from '../../../shared/protocol/entries.ts'
import { describeItem } from '../../../shared/transcript/describe.ts'
import { isFinal, isSegment } from '../../../shared/transcript/items.ts'

/** A line of an index. One with an `offset` continues its item's previous passage. */
export const Passage = z.object({
  item: z.number(),
  at: z.number(),
  kind: z.string(),
  text: z.string(),
  offset: z.optional(z.number()),
})
export type Passage = z.infer<typeof Passage>

export function passageOf(entry: Entry): Passage | undefined {
  const { item, at, kind } = entry
  const text = textOf(entry)
  if (text === '') return undefined
  return { item, at, kind, text, offset: isSegment(entry) ? entry.offset : undefined }
}

function textOf(entry: Entry): string {
  if (isSegment(entry)) return entry.text
  switch (entry.kind) {
    case 'tool': {
      // A running tool repeats its output with each update.
      if (!isFinal(entry)) return entry.title
      const output = entry.content.flatMap((part) => (part.type === 'image' ? [] : part.body.text))
      return [entry.title, entry.input?.text ?? '', ...output].join('\n')
    }
    case 'approval':
      return entry.verdict ? entry.approval.title : ''
    case 'changes':
      // Files are found through the prompts and tool calls that name them.
      return entry.content.length > 0 ? describeItem({ ...entry, files: [] }) : ''
    case 'turnEnd':
      return entry.reason === 'done' ? '' : describeItem(entry)
    default:
      return describeItem(entry)
  }
}
