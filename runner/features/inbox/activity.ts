import { withoutFormatting } from '../../../shared/support/match.ts'
import { headOf } from '../../../shared/support/text.ts'
import { amendCard, cardLine } from '../../topics/card.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'

/** More than a card shows of a line, since its Markdown is yet to be taken out. */
const KEPT_CHARS = 1000
/** A line that says something, as opposed to a rule or a code fence. */
const HAS_WORDS = /^(?!\s*(```|~~~)).*[\p{L}\p{N}]/u
const BLOCK_MARK = /^\s*(#+|>|[-*+])\s+/

/**
 * Keeps the card's last line, time of activity and read mark. The first two change only in steps
 * that write the card anyway, so they cost the relay no rows.
 */
export function activityFeature({ recorder }: TopicContext): TopicFeature {
  let reply = new LastLine()

  /** A transcript that came from 0.1.0 or through a fork has no read mark, and is no news. */
  function markInheritedAsRead(nextItem: number): void {
    const lastTurn = recorder.head.card?.lastTurn
    if (lastTurn && lastTurn.item === undefined) amendCard(recorder, { readTo: nextItem - 1 })
  }

  return {
    recorded(entry) {
      const activeAt = entry.at
      switch (entry.kind) {
        case 'human':
          reply = new LastLine()
          markInheritedAsRead(entry.item)
          amendCard(recorder, { activeAt, lastLine: entry.by && cardLine(entry.text) })
          break
        case 'agent':
          reply.add(entry.offset === 0 ? `\n${entry.text}` : entry.text)
          break
        case 'approval':
          amendCard(recorder, { activeAt })
          break
        case 'turnEnd':
          amendCard(recorder, { activeAt, ...(reply.text && { lastLine: reply.text }) })
          break
      }
    },
    controls: {
      markRead({ item }) {
        const { lastTurn, readTo = 0 } = recorder.head.card ?? {}
        const seen = Math.min(item, lastTurn?.item ?? 0)
        if (seen > readTo) amendCard(recorder, { readTo: seen })
      },
    },
  }
}

/** Follows Markdown that arrives in pieces, and keeps only its last line with words in it. */
class LastLine {
  #last = ''
  #unfinished = ''

  add(text: string): void {
    const lines = `${this.#unfinished}${text}`.split('\n').map((line) => headOf(line, KEPT_CHARS))
    this.#unfinished = lines.pop() ?? ''
    this.#last = lines.findLast((line) => HAS_WORDS.test(line)) ?? this.#last
  }

  get text(): string {
    const line = HAS_WORDS.test(this.#unfinished) ? this.#unfinished : this.#last
    return cardLine(withoutFormatting(line.replace(BLOCK_MARK, '')))
  }
}
