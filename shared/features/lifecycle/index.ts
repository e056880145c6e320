import * as z from 'zod/mini'
import { Title } from '../../protocol/primitives.ts'
import { Listing } from './schema.ts'

const Wanted = z.string().check(z.trim(), z.minLength(1))

export const lifecycleProtocol = {
  controls: {
    // All but `rename` are refused during a turn, and end the agent's conversation.
    rename: { params: z.object({ title: Title }), result: z.unknown() },
    setAgent: { params: z.object({ agent: Wanted }), result: z.unknown() },
    setDirectory: { params: z.object({ dir: Wanted }), result: z.unknown() },
    /** Drops the goal too. The transcript and the files stay. */
    reset: { params: z.object({}), result: z.unknown() },
  },
  queries: {
    directories: { params: z.object({ dir: z.optional(z.string()) }), result: Listing },
  },
}
