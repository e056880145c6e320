// The keys of each kind of step, and their values as people type them.
import * as z from 'zod/mini'
import { GOAL_CHARS } from '../../../../shared/features/goals/schema.ts'
import {
  Inherited,
  Orchestration,
  Para,
  Seq,
  Task,
} from '../../../../shared/features/orchestration/plan.ts'
import { packageNames } from '../../../../shared/support/typed.ts'
import { amountOf, countOf, Flag, Name, oneOf } from '../../../system/files/values.ts'

/** Includes the orchestration in another file. Keys set here override that file's. */
const Include = z.extend(Inherited, {
  file: z.string(),
  name: Orchestration.shape.name,
  concurrency: Orchestration.shape.concurrency,
})

/** Each kind by the key that marks it. */
export const KINDS = { seq: Seq, para: Para, steps: Orchestration, file: Include, title: Task }
export type Kind = keyof typeof KINDS
export type Key = { [Each in Kind]: keyof (typeof KINDS)[Each]['shape'] }[Kind]
export type ListKey = 'seq' | 'para' | 'steps'

const Text = z.string('must be text')
const Path = Text.check(z.trim(), z.regex(/^\P{Cc}+$/u, 'must be a path'))

const Packages = z.pipe(
  z.transform((value: unknown) => (typeof value === 'string' ? packageNames(value) : value)),
  z.array(Name, 'must be a list of package names'),
)

export const CHECK_VALUES = { packages: Packages, clean: Flag, command: Name }

/** Each message completes "<key> …". */
export const VALUES: Record<Exclude<Key, ListKey | 'check'>, z.ZodMiniType> = {
  name: Name,
  title: Name,
  agent: Name,
  model: Name,
  mode: Name,
  prompt: Text,
  goal: Text.check(z.maxLength(GOAL_CHARS, `must have at most ${GOAL_CHARS} characters`)),
  dir: Path,
  file: Path,
  packages: Packages,
  timeoutSeconds: amountOf('seconds').check(z.refine((seconds) => seconds > 0, 'must be above 0')),
  approvals: oneOf(['allow', 'ask']),
  retries: countOf('further attempts', 0),
  concurrency: countOf('topics', 1),
  worktree: Flag,
}
