import * as z from 'zod/mini'
import { Hits, SEARCH_CHARS } from './schema.ts'

export const searchProtocol = {
  queries: {
    search: {
      params: z.object({
        text: z.string().check(z.trim(), z.minLength(1), z.maxLength(SEARCH_CHARS)),
        limit: z.int().check(z.positive(), z.maximum(1000)),
      }),
      result: Hits,
    },
  },
}
