import { fromFeatures } from '../features/state.ts'
import type { EndReason, Verdict } from '../protocol/entries.ts'
import type { Item } from './items.ts'

const ENDINGS: Record<EndReason, string> = {
  done: 'The turn ended.',
  cancelled: 'The turn was cancelled.',
  failed: 'The turn failed.',
  refused: 'The agent refused to go on.',
  limit: 'The agent stopped at its limit. Prompt it to go on.',
  interrupted: 'The turn was interrupted.',
}

const CLOSINGS: Record<Exclude<Verdict['reason'], 'answered'>, string> = {
  timeout: 'Timed out',
  cancelled: 'Cancelled',
  agentExited: 'Closed: the agent stopped',
  restart: 'Closed: the runner stopped',
}

const FEATURE_KINDS = fromFeatures('entryKinds')

export function describeEnding(reason: EndReason, detail?: string): string {
  return detail ? `${ENDINGS[reason]} ${detail}` : ENDINGS[reason]
}

export function describeVerdict({ reason, option, by }: Verdict): string {
  if (reason === 'answered') return `${option?.label ?? 'Answered'}${by ? ` (${by.name})` : ''}`
  return option ? `${CLOSINGS[reason]}: ${option.label}` : CLOSINGS[reason]
}

/** An item as plain text, for terminals, exports and search. */
export function describeItem(item: Item): string {
  switch (item.kind) {
    case 'human':
    case 'agent':
    case 'thought':
    case 'system':
      return item.text
    case 'tool':
      return item.title
    case 'approval':
      return `${item.approval.title}: ${item.verdict ? describeVerdict(item.verdict) : 'waiting'}`
    case 'turnEnd':
      return describeEnding(item.reason, item.detail)
    default:
      // The compiler cannot tell that the function looked up by kind takes this very kind.
      return (FEATURE_KINDS[item.kind].describe as (entry: Item) => string)(item)
  }
}
