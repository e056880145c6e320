import type { SealedAlert } from '../../protocol/push.ts'

/** Begins the id of an alert that is no outcome of the topic's work. */
export const NEWS_PREFIX = 'news-'

/** Whether an alert means that its topic asks or has failed. The relay can tell without a key. */
export function countsInBadge({ id, kind }: SealedAlert): boolean {
  return kind === 'approval' || (kind === 'turnFailed' && !id.startsWith(NEWS_PREFIX))
}
