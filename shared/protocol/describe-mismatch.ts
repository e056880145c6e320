import type { Differing, Mismatch } from './mismatch.ts'

const NAMED = 8

const CAUSES: Record<Differing['cause'], string> = {
  files: 'Not imported',
  image: 'Changed only in the image',
  conflict: 'Changed on both sides',
  different: 'Different in the image',
  absent: 'Not in the files',
  edited: 'Edited in the files during the run',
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
