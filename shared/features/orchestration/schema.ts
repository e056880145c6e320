import * as z from 'zod/mini'
import { Body } from '../../protocol/content.ts'
import { Count, Id } from '../../protocol/primitives.ts'

export const RunState = z.enum(['waiting', 'running', 'done', 'failed', 'cancelled', 'skipped'])
export type RunState = z.infer<typeof RunState>

/** The index of each step from the top, joined by dots: `0.2.1`. The top itself is empty. */
export const NodePath = z.string()

export const RunNode = z.object({
  path: NodePath,
  type: z.enum(['task', 'seq', 'para', 'orchestration']),
  title: z.string(),
  state: RunState,
  agent: z.optional(z.string()),
  /** The topic of a task's latest attempt. */
  topic: z.optional(Id),
  attempts: z.optional(Count),
  problem: z.optional(z.string()),
})
export type RunNode = z.infer<typeof RunNode>

/** A piece of the head of a run's hidden topic. */
export const Run = z.object({
  state: RunState,
  /** Goes up with each resume, so that a waiter can tell this ending from the one before. */
  round: Count,
  /** Each parent before its children. */
  nodes: z.array(RunNode),
  /** True where some topic's approvals are given without asking. */
  allowsAll: z.boolean(),
  result: z.optional(Body),
  /** Names the topic that failed, and why. */
  problem: z.optional(z.string()),
})
export type Run = z.infer<typeof Run>

/** On a run's card, for the list. Counts tasks. */
export const RunProgress = z.object({ state: RunState, done: Count, total: Count })
export type RunProgress = z.infer<typeof RunProgress>

/** On the card of a topic that a run made. `shelved` hides it from the topic list. */
export const RunPart = z.object({ run: Id, shelved: z.boolean() })
export type RunPart = z.infer<typeof RunPart>

/** Why an orchestration cannot start. A reader of files turns `path` and `key` into a line. */
export const PlanMistake = z.object({
  path: NodePath,
  key: z.optional(z.string()),
  message: z.string(),
})
export type PlanMistake = z.infer<typeof PlanMistake>
