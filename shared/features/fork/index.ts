import * as z from 'zod/mini'
import { Id, Title } from '../../protocol/primitives.ts'

export const forkProtocol = {
  controls: {
    /** Makes a topic that goes on from the end of `turn`. */
    fork: { params: z.object({ turn: Id, title: Title }), result: z.object({ id: Id }) },
  },
}
