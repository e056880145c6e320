import * as z from 'zod/mini'
import { TestRun } from '../../protocol/image.ts'
import { Mismatch } from '../../protocol/mismatch.ts'
import { Count } from '../../protocol/primitives.ts'

/** What one of Pharo's rules found in the class or method `name`. */
export const Critique = z.object({
  name: z.string(),
  line: z.optional(Count),
  title: z.string(),
  /** Pharo's own rules say `error`, `warning` or `information`. */
  severity: z.string(),
  rationale: z.string(),
})
export type Critique = z.infer<typeof Critique>

export const Critiques = z.object({
  /** How many classes and methods the rules saw. */
  checked: Count,
  critiques: z.array(Critique),
  mismatch: z.optional(Mismatch),
})
export type Critiques = z.infer<typeof Critiques>

/** A method that was compiled again while the tests ran has only its name. */
export const MethodCoverage = z.object({
  name: z.string(),
  statements: z.optional(Count),
  ran: z.optional(Count),
  /** The lines on which a statement begins that never ran. */
  missedLines: z.optional(z.array(Count)),
})
export type MethodCoverage = z.infer<typeof MethodCoverage>

export const ChangeTestRun = z.extend(TestRun, {
  /** Whether these are only the tests that reach the changes, or all of the topic's. */
  scope: z.enum(['touching', 'all']),
  coverage: z.array(MethodCoverage),
})
export type ChangeTestRun = z.infer<typeof ChangeTestRun>
