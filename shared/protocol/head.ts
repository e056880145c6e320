import * as z from 'zod/mini'
import { fromFeatures } from '../features/state.ts'
import { Approval, EndReason } from './entries.ts'
import { Count, Id } from './primitives.ts'
import { Offer, Usage } from './session.ts'
import { Status } from './status.ts'

/** What the topic list shows of a topic. */
export const TopicCard = z.object({
  /** Set for a hidden topic: see kinds.ts. */
  kind: z.optional(z.string()),
  title: z.string(),
  agent: z.string(),
  status: Status,
  createdAt: z.number(),
  /** Absent until the runner has taken the topic. */
  dir: z.optional(z.string()),
  packages: z.array(z.string()),
  /** The turn under way, which a cancel must name. */
  turn: z.optional(Id),
  /** The latest turn to have ended, so that the list alone tells of one that was quick. */
  lastTurn: z.optional(
    z.object({
      id: Id,
      reason: EndReason,
      /** These three are from its `turnEnd` entry. A fork's first card and 0.1.0 have none. */
      item: z.optional(Count),
      at: z.optional(z.number()),
      detail: z.optional(z.string()),
    }),
  ),
  approvals: z.array(z.object({ id: Id, title: z.string(), isQuestion: z.optional(z.boolean()) })),
  /** How many conflicts between the image and the files wait for a decision in this topic. */
  conflicts: z.optional(Count),
  /** Set where `dir` is a git worktree that the runner made. */
  worktree: z.optional(
    z.object({ repository: z.string(), branch: z.string(), base: z.optional(z.string()) }),
  ),
  ...fromFeatures('cardFields'),
})
export type TopicCard = z.infer<typeof TopicCard>

export const PlanStep = z.object({
  text: z.string(),
  status: z.enum(['pending', 'in_progress', 'completed']),
})
export type PlanStep = z.infer<typeof PlanStep>

/** The pieces of a topic's head. The relay keeps the latest value of each, sealed. */
export const HEAD_PIECES = {
  card: TopicCard,
  approvals: z.array(Approval),
  plan: z.array(PlanStep),
  /** The file of the image that the topic is bound to. */
  image: z.string(),
  offer: Offer,
  usage: Usage,
  /** The settings in which this topic differs from the root's. */
  settings: z.record(z.string(), z.unknown()),
  ...fromFeatures('headPieces'),
}

export type HeadKey = keyof typeof HEAD_PIECES
export type Head = { readonly [Key in HeadKey]?: z.infer<(typeof HEAD_PIECES)[Key]> }

export function isHeadKey(key: string): key is HeadKey {
  return Object.hasOwn(HEAD_PIECES, key)
}
