import * as z from 'zod/mini'
import { Count, Id } from '../../protocol/primitives.ts'

/** Paths start at the topic's directory and use `/` on every system. A folder's ends with one. */
const FileList = z.object({ paths: z.array(z.string()), more: Count })
export type FileList = z.infer<typeof FileList>

/** A file has its `text`, or in `omitted` the reason why not. */
const FileText = z.object({
  bytes: Count,
  text: z.optional(z.string()),
  omitted: z.optional(z.string()),
})
export type FileText = z.infer<typeof FileText>

export const filesProtocol = {
  queries: {
    readPath: {
      params: z.object({ topic: Id, path: z.string() }),
      result: z.union([FileList, FileText]),
    },
    findFiles: { params: z.object({ topic: Id, text: z.string() }), result: FileList },
  },
}
