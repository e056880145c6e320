import * as z from 'zod/mini'
import { FEATURE_QUERIES } from '../features/index.ts'
import { TopicDraft } from './commands.ts'
import { IMAGE_QUERIES } from './image-calls.ts'
import { AgentInfo } from './runner-card.ts'

/**
 * Questions that a device may put to a runner. The relay could repeat any of them, so none may
 * have an effect, unless on a ticket that works once, as `offload` does. One with a `topic` among
 * its parameters goes to that topic's features.
 */
export const QUERIES = {
  agents: { params: z.object({}), result: z.array(AgentInfo) },
  /** Fails as creating the topic would. */
  checkDraft: { params: TopicDraft, result: z.object({ agent: z.string() }) },
  ...IMAGE_QUERIES,
  ...FEATURE_QUERIES,
}

export type QueryName = keyof typeof QUERIES
export type QueryParams<Name extends QueryName> = z.infer<(typeof QUERIES)[Name]['params']>
export type QueryResult<Name extends QueryName> = z.infer<(typeof QUERIES)[Name]['result']>

/** What is inside a query's seal. */
export const Query = z.object({ name: z.string(), params: z.unknown() })

export function isQueryName(name: string): name is QueryName {
  return Object.hasOwn(QUERIES, name)
}
