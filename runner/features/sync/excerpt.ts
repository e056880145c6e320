import * as z from 'zod/mini'
import { Snapshot } from './snapshot.ts'

/** One version of a definition, with enough of its file to put it back. */
export const Excerpt = z.object({
  fileName: z.string(),
  /** The class, trait or extension that the file starts with. */
  header: z.string(),
  /** Absent where the definition is the header itself. */
  method: z.optional(z.string()),
})
export type Excerpt = z.infer<typeof Excerpt>

/** Null where the snapshot has no such definition. */
export function excerptOf(snapshot: Snapshot, key: string): Excerpt | null {
  const located = snapshot.definitions.get(key)
  if (!located) return null
  const { fileName, file, definition } = located
  const method = definition.selector === undefined ? undefined : definition.text
  return { fileName, header: file.header.text, method }
}

export function textOfExcerpt(excerpt: Excerpt | null): string {
  return excerpt?.method ?? excerpt?.header ?? ''
}

/** A package that holds just these definitions, and the classes of those that are methods. */
export function snapshotOf(excerpts: readonly (Excerpt | null)[]): Snapshot {
  const files = new Map<string, { header: string; methods: string[] }>()
  for (const { fileName, header, method } of excerpts.filter((each) => each !== null)) {
    const file = files.get(fileName) ?? { header, methods: [] }
    if (method === undefined) file.header = header
    else file.methods.push(method)
    files.set(fileName, file)
  }
  const texts = [...files].map(([fileName, { header, methods }]): [string, string] => {
    const lineEnd = /\r\n?|\n/.exec(header + methods[0])?.[0] ?? '\n'
    return [fileName, [header, ...methods].map((text) => text + lineEnd).join(lineEnd)]
  })
  return new Snapshot(new Map(texts))
}
