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
const NAMED = 8

const CAUSES: Record<Differing['cause'], string> = {
  files: 'Not imported',
  image: 'Changed only in the image',
  conflict: 'Changed on both sides',
  different: 'Different in the image',
  absent: 'Not in the files',
  edited: 'Edited in the files during the run',
}

/** Undefined where nothing differs. A name that is given twice keeps its last cause. */
export function mismatchOf(all: readonly Differing[], unknown?: string): Mismatch | undefined {
  const differences = [...new Map(all.map((each) => [each.name, each])).values()]
  if (differences.length === 0 && unknown === undefined) return undefined
  const unlisted = Math.max(differences.length - LISTED, 0)
  return { differences: differences.slice(0, LISTED), unlisted, unknown }
}

export function describeMismatch(mismatch: Mismatch): string {
  const verdict =
    mismatch.differences.length > 0
      ? "This did not run on the code in the topic's files."
      : "It is not known whether this ran on the code in the topic's files."
  return [verdict, ...whatDiffers(mismatch)].join('\n')
}

/** A result's text for an agent. The warning comes first, where no cut can take it. */
export function withMismatch(text: string, mismatch: Mismatch | undefined): string {
  return mismatch ? `[${describeMismatch(mismatch)}]\n${text}` : text
}

/** A sentence for each cause. */
export function whatDiffers({ differences, unlisted, unknown }: Mismatch): string[] {
  let unnamed = unlisted
  const lines = Object.entries(CAUSES).flatMap(([cause, label]) => {
    const names = differences.filter((each) => each.cause === cause).map(({ name }) => name)
    unnamed += Math.max(names.length - NAMED, 0)
    return names.length > 0 ? [`${label}: ${names.slice(0, NAMED).join(', ')}.`] : []
  })
  if (unnamed > 0) lines.push(`And ${unnamed} more.`)
  return unknown === undefined ? lines : [...lines, unknown]
}
