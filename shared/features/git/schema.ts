import * as z from 'zod/mini'
import { Count } from '../../protocol/primitives.ts'
import { GitSummary } from './state.ts'

const text = z.string()
const optionalText = z.optional(text)

const UncommittedFile = z.object({
  /** From the topic's directory, with `/` on every system. */
  path: text,
  change: z.enum(['added', 'changed', 'removed']),
  /** It was already like this when the topic got its directory, so it is not the topic's work. */
  earlier: z.optional(z.boolean()),
})
export type UncommittedFile = z.infer<typeof UncommittedFile>

export const GitStatus = z.extend(GitSummary, {
  /** Absent before the first commit. */
  commit: optionalText,
  /** The branch that `ahead` and `behind` are counted against. */
  against: optionalText,
  /** Where a push goes. */
  remote: optionalText,
  /** Where a pull request goes. */
  base: optionalText,
  /** There may be fewer of these than `changed`. */
  files: z.array(UncommittedFile),
})
export type GitStatus = z.infer<typeof GitStatus>

export const Commit = z.object({ commit: text, branch: text, subject: text, changed: Count })
export type Commit = z.infer<typeof Commit>

export const Push = z.object({ remote: text, branch: text, upToDate: z.boolean() })
export type Push = z.infer<typeof Push>

const Check = z.object({
  name: text,
  state: z.enum(['failed', 'cancelled', 'pending', 'passed', 'skipped']),
  url: optionalText,
})
export type Check = z.infer<typeof Check>

export const PullRequest = z.object({
  /** With `none` there is no pull request, and with `unknown`, `gh` could not tell. */
  state: z.enum(['open', 'draft', 'merged', 'closed', 'none', 'unknown']),
  /** Its page, or without one, the page on which to open it by hand. */
  url: optionalText,
  number: z.optional(Count),
  title: optionalText,
  checks: z.array(Check),
  /** Its checks ran on another commit than the one that is checked out. */
  stale: z.optional(z.boolean()),
  /** Why `gh` could not tell. */
  reason: optionalText,
})
export type PullRequest = z.infer<typeof PullRequest>

/** `files` defaults to all of the topic's own changes. */
export const NewCommit = z.object({ message: text, files: z.optional(z.array(text)) })
export type NewCommit = z.infer<typeof NewCommit>

export const NewPullRequest = z.object({
  title: optionalText,
  body: optionalText,
  base: optionalText,
  draft: z.optional(z.boolean()),
})
export type NewPullRequest = z.infer<typeof NewPullRequest>
