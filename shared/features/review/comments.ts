import * as z from 'zod/mini'
import { Problem } from '../../protocol/problem.ts'
import { headOf } from '../../support/text.ts'
import { diffLines, isSamePlace, type LinePlace } from './lines.ts'
import type { FileDiff } from './schema.ts'

const QUOTE_CHARS = 500

export const Comment = z.object({
  path: z.string(),
  side: z.enum(['old', 'new']),
  line: z.int(),
  /** The line as it was when the comment was made, which still finds it after it has moved. */
  code: z.string(),
  text: z.string(),
})
export type Comment = z.infer<typeof Comment>

export function commentOn(file: FileDiff, place: LinePlace, text: string): Comment {
  const found = diffLines(file.hunks).find((line) => isSamePlace(line, place))
  if (found) return { path: file.path, side: found.side, line: found.line, code: found.code, text }
  const line = `${place.side === 'old' ? 'removed line' : 'line'} ${place.line}`
  throw new Problem('notFound', `The diff of ${file.path} has no ${line}. Pick one that it shows.`)
}

export function placeOf({ path, side, line }: Comment): string {
  return `${path}:${line}${side === 'old' ? ' (removed line)' : ''}`
}

/** All comments as one prompt, by file and line. */
export function reviewPrompt(comments: readonly Comment[]): string {
  if (comments.length === 0) throw new Problem('invalid', 'There are no comments. Add one first.')
  const parts = comments
    .toSorted((one, other) => one.path.localeCompare(other.path, 'en') || one.line - other.line)
    .map((comment) => `${placeOf(comment)}\n${quote(comment.code)}\n${comment.text.trim()}`)
  return ['Please address these review comments.', ...parts].join('\n\n')
}

/** The fence is longer than any run of backticks in the code, so the code cannot close it. */
function quote(code: string): string {
  const shown = code.length > QUOTE_CHARS ? `${headOf(code, QUOTE_CHARS)}…` : code
  const longest = Math.max(2, ...(shown.match(/`+/g) ?? []).map((run) => run.length))
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${shown}\n${fence}`
}
