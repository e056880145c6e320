import * as z from 'zod/mini'
import { GoalCheck } from '../goals/index.ts'

// An orchestration as the runner gets it: files are already included, and nothing is inherited yet.

const Positive = z.int().check(z.gte(1))

/** What a node passes on to everything below it, unless that says otherwise. */
export const Inherited = z.object({
  agent: z.optional(z.string()),
  model: z.optional(z.string()),
  mode: z.optional(z.string()),
  dir: z.optional(z.string()),
  packages: z.optional(z.array(z.string())),
  /** For each attempt at each topic. */
  timeoutSeconds: z.optional(z.number().check(z.positive())),
  approvals: z.optional(z.enum(['allow', 'ask'])),
  /** Further attempts at a topic that fails. */
  retries: z.optional(z.int().check(z.gte(0))),
})
export type Inherited = z.infer<typeof Inherited>

/** One topic's work. With no prompt, the title is sent. */
export const Task = z.extend(Inherited, {
  title: z.string().check(z.trim(), z.minLength(1)),
  prompt: z.optional(z.string()),
  goal: z.optional(z.string()),
  check: z.optional(GoalCheck),
})
export type Task = z.infer<typeof Task>

/** Each item gets the result of the one before, and the last gives the result. */
export interface Seq extends Inherited {
  name?: string | undefined
  seq: Step[]
}

/** Every item gets the same input, and the result is all of theirs, under their titles. */
export interface Para extends Inherited {
  name?: string | undefined
  para: Step[]
  concurrency?: number | undefined
  /** Gives each item a git worktree of its own. */
  worktree?: boolean | undefined
}

/** A sequence with a name, whose topics share a directory of their own unless `dir` is set. */
export interface Orchestration extends Inherited {
  name?: string | undefined
  steps: Step[]
  /** The most topics that work at once, at any depth. */
  concurrency?: number | undefined
}

export type Step = Task | Seq | Para | Orchestration

const Steps: z.ZodMiniType<Step[]> = z.lazy(() =>
  z.array(z.union([Seq, Para, Orchestration, Task])).check(z.minLength(1)),
)
const Group = z.extend(Inherited, { name: z.optional(z.string()) })

export const Seq = z.extend(Group, { seq: Steps })
export const Para = z.extend(Group, {
  para: Steps,
  concurrency: z.optional(Positive),
  worktree: z.optional(z.boolean()),
})
export const Orchestration = z.extend(Group, { steps: Steps, concurrency: z.optional(Positive) })
