import type { GoalCheck } from '../../../../shared/features/goals/schema.ts'
import type { RunNode } from '../../../../shared/features/orchestration/schema.ts'
import type { Clock } from '../../../../shared/support/clock.ts'

/** One try at a task, in a topic of its own, with everything inherited filled in. */
export interface Attempt {
  path: string
  title: string
  /** Starts at 1, and keeps counting across resumes. */
  number: number
  /** Holds the incoming result, and not the goal. */
  prompt: string
  goal: string | undefined
  check: GoalCheck | undefined
  agent: string | undefined
  model: string | undefined
  mode: string | undefined
  packages: string[] | undefined
  approvals: 'allow' | 'ask'
  /** As written in the plan, or as `directory` or `worktree` gave it. */
  dir: string
  /** To be called once the topic exists, so that its node can open it. */
  opened(topic: string): void
  /** Reports waiting for a free agent, which does not count towards the time limit. */
  waiting(isWaiting: boolean): void
}

export type AttemptOutcome =
  | { ok: true; result: string }
  /** `final` skips the retries: a human stopped the topic, or it can only fail again. */
  | { ok: false; problem: string; final?: boolean }

export interface PlaceInPlan {
  path: string
  title: string
}

export interface SchedulerDeps {
  clock: Clock
  /** For attempts without `timeoutSeconds`. The second is for an orchestration in a `para`. */
  timeouts: { stepSeconds: number; groupItemSeconds: number }
  /** Stops the agent and settles when `signal` aborts. A rejection is a failure. */
  attempt(attempt: Attempt, signal: AbortSignal): Promise<AttemptOutcome>
  load(path: string): Promise<string | undefined> | string | undefined
  /** Nothing that depends on the result starts before this returns. */
  save(path: string, result: string): Promise<void> | void
  /** Every node, after each change. */
  report(nodes: RunNode[]): void
  /** For an orchestration without `dir`. The same place gets the same answer on a resume. */
  directory(orchestration: PlaceInPlan): Promise<string> | string
  /** A worktree of `dir` for an item of a `para`, likewise the same on a resume. */
  worktree(branch: PlaceInPlan, dir: string): Promise<string> | string
}

export interface Resume {
  /** As last reported, for their topics, attempts and failures. */
  nodes: RunNode[]
  /** Retry only this failed or cancelled part, and then the steps that waited for it. */
  path?: string | undefined
  /** Replaces every limit of the plan. */
  timeoutSeconds?: number | undefined
  /** Replaces the limits of single tasks, by path. */
  limits?: Readonly<Record<string, number>> | undefined
}

export type RunEnding =
  { state: 'done'; result: string } | { state: 'failed'; problem: string } | { state: 'cancelled' }
