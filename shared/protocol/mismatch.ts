import * as z from 'zod/mini'
import { Count } from './primitives.ts'

/** How the code that a result was measured on differs from the topic's files. */
export const Mismatch = z.object({
  differences: z.array(
    z.object({
      /** A definition, or for `absent` a tested package or class. */
      name: z.string(),
      cause: z.enum(['files', 'image', 'conflict', 'different', 'absent', 'edited']),
    }),
  ),
  /** How many differences the list leaves out. */
  unlisted: Count,
  /** Why the two could not be compared. */
  unknown: z.optional(z.string()),
})
export type Mismatch = z.infer<typeof Mismatch>
export type Differing = Mismatch['differences'][number]

const LISTED = 50

/** Undefined where nothing differs. A name that is given twice keeps its last cause. */
export function mismatchOf(all: readonly Differing[], unknown?: string): Mismatch | undefined {
  const differences = [...new Map(all.map((each) => [each.name, each])).values()]
  if (differences.length === 0 && unknown === undefined) return undefined
  const unlisted = Math.max(differences.length - LISTED, 0)
  return { differences: differences.slice(0, LISTED), unlisted, unknown }
}
