import * as z from 'zod/mini'
import { OBJECT_QUERIES } from '../features/inspector/objects.ts'
import { INSPECTION_QUERIES } from '../features/inspector/schema.ts'
import { LIFECYCLE_QUERIES } from '../features/lifecycle/schema.ts'
import { RUN_QUERIES } from '../features/orchestration/schema.ts'
import { REVIEW_QUERIES } from '../features/review/schema.ts'
import { SEARCH_QUERIES } from '../features/search/schema.ts'
import { SETTINGS_QUERIES } from '../features/settings/schema.ts'
import { SYNC_QUERIES } from '../features/sync/schema.ts'
import { WATCH_QUERIES } from '../features/sync/watch.ts'
import { UNDO_QUERIES } from '../features/undo/schema.ts'
import { TopicDraft } from './commands.ts'
import { IMAGE_QUERIES } from './image.ts'
import { AgentInfo } from './runner-card.ts'

/**
 * Questions that a device may put to a runner. The relay could repeat any of them, so none may
 * have an effect. One with a `topic` among its parameters goes to that topic's features.
 */
export const QUERIES = {
  agents: { params: z.object({}), result: z.array(AgentInfo) },
  /** Fails as creating the topic would. */
  checkDraft: { params: TopicDraft, result: z.object({ agent: z.string() }) },
  ...IMAGE_QUERIES,
  ...OBJECT_QUERIES,
  ...INSPECTION_QUERIES,
  ...REVIEW_QUERIES,
  ...LIFECYCLE_QUERIES,
  ...RUN_QUERIES,
  ...SEARCH_QUERIES,
  ...SETTINGS_QUERIES,
  ...SYNC_QUERIES,
  ...UNDO_QUERIES,
  ...WATCH_QUERIES,
}

export type QueryName = keyof typeof QUERIES
export type QueryParams<Name extends QueryName> = z.infer<(typeof QUERIES)[Name]['params']>
export type QueryResult<Name extends QueryName> = z.infer<(typeof QUERIES)[Name]['result']>

/** What is inside a query's seal. */
export const Query = z.object({ name: z.string(), params: z.unknown() })

export function isQueryName(name: string): name is QueryName {
  return Object.hasOwn(QUERIES, name)
}
