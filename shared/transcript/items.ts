import type { Entry, Segment } from '../protocol/entries.ts'

/** An agent's message or thought, put together from its segments. */
export interface TextItem {
  readonly kind: Segment['kind']
  readonly item: number
  readonly at: number
  readonly text: string
  /** More text may follow. */
  readonly open: boolean
  /** Its beginning is on a page that has not been loaded. */
  readonly partial: boolean
}

/** One thing in a transcript, in its latest form. An item is replaced when it changes. */
export type Item = TextItem | Exclude<Entry, Segment>
export type ItemOf<Kind extends Item['kind']> = Item & { kind: Kind }

export function isText(item: Item): item is TextItem {
  return item.kind === 'agent' || item.kind === 'thought'
}

export function isSegment(entry: Entry): entry is Segment {
  return entry.kind === 'agent' || entry.kind === 'thought'
}

/** Whether the item is an approval whose answer is shown in the row of its tool call. */
export function isInToolRow(item: Item): boolean {
  return item.kind === 'approval' && !!item.approval.inRow && !!item.verdict?.option
}

/** Whether the item is in its last form, as far as anyone can tell. */
export function isFinal(item: Item): boolean {
  if (isText(item)) return !item.open
  if (item.kind === 'tool') return item.status !== 'pending' && item.status !== 'running'
  return item.kind !== 'approval' || item.verdict !== undefined
}
