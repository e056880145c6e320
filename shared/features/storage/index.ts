import * as z from 'zod/mini'
import { Id } from '../../protocol/primitives.ts'

const ticket = z.optional(Id)

export const storageProtocol = {
  queries: {
    /**
     * The one query with an effect, because a full relay cannot save a command. It acts only on a
     * ticket, which works once, so the relay gains nothing by repeating it. An answer with a
     * ticket means "ask again with this".
     */
    offload: {
      params: z.object({ topic: Id, back: z.boolean(), ticket }),
      result: z.object({ ticket }),
    },
  },
}
