import * as z from 'zod/mini'
import { Count, Id } from '../../protocol/primitives.ts'
import { ChangeTestRun, Critiques } from './schema.ts'

/** A turn's `changes` entry. Without it, the latest turn that changed code and is not undone. */
const item = z.optional(Count)

export const analysisProtocol = {
  controls: {
    testChanges: {
      params: z.object({ run: z.string(), item, thenAll: z.optional(z.boolean()) }),
      result: ChangeTestRun,
    },
    stopChangeTests: { params: z.object({ run: z.string() }), result: z.unknown() },
  },
  queries: {
    critiques: { params: z.object({ topic: Id, item }), result: Critiques },
  },
}
