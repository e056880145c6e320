import * as z from 'zod/mini'
import { Count, Id } from '../../protocol/primitives.ts'

/** The finished exchanges at which an agent can fork its session. */
export const ForkReach = z.enum(['any', 'latest'])
export type ForkReach = z.infer<typeof ForkReach>

/** What the agent that last ran in a topic can do, and the item from which it has been there. */
export const Forking = z.object({ agent: z.string(), reach: z.optional(ForkReach), since: Count })

/** Where a fork came from, with the title that the topic had then. */
export const ForkOrigin = z.object({ topic: Id, title: z.string(), turn: Id })
