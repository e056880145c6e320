import { newId } from '../../../shared/crypto/secrets.ts'
import { headOf } from '../../../shared/support/text.ts'
import type { History } from '../../agents/types.ts'
import type { TopicContext } from '../../topics/feature.ts'
import { NOTICE_CHARS, postNotice } from '../../topics/notices.ts'
import { TranscriptWriter } from '../../topics/transcript-writer.ts'

/**
 * How many items follow those that an earlier replay had. Where the agent has rewound or compacted
 * the session, all from the first difference on counts as new, so nothing is missed.
 */
export function countNew({ marks }: History, seen: readonly string[]): number {
  const first = marks.findIndex((mark, index) => mark !== seen[index])
  return first < 0 ? 0 : marks.length - first
}

/** Writes the last `count` items to the transcript. They make no turn, so nobody is notified. */
export function showHistory(topic: TopicContext, { latest }: History, count: number): void {
  const { recorder } = topic
  const writer = new TranscriptWriter(topic.channel, topic.clock)
  const by = { id: newId(), name: 'Terminal' }
  const omitted = count - latest.length
  if (omitted > 0) postNotice(recorder, 'info', `Earlier items that are left out: ${omitted}.`)
  for (const item of latest.slice(Math.max(0, -omitted))) {
    if (item.kind === 'tool') {
      writer.tool(item.call)
    } else if (item.kind === 'human') {
      const text =
        item.text.length > NOTICE_CHARS ? `${headOf(item.text, NOTICE_CHARS)}…` : item.text
      recorder.write({ kind: 'human', ...recorder.position(), turn: newId(), text, by })
      recorder.flushIfFull()
    } else {
      writer.text(item.kind, item.text)
      writer.endText()
    }
  }
}
