import * as z from 'zod/mini'
import { Count, Id } from '../../protocol/primitives.ts'

/** The finished exchanges at which an agent can fork its session. */
export const ForkReach = z.enum(['any', 'latest'])
export type ForkReach = z.infer<typeof ForkReach>

/** How far the topic's latest agent can fork, and the first item that it took part in. */
export const Forking = z.object({ agent: z.string(), reach: z.optional(ForkReach), since: Count })

/** Where a fork came from, with the title that the topic had then. */
export const ForkOrigin = z.object({ topic: Id, title: z.string(), turn: Id })
