import * as z from 'zod/mini'
import { Count } from '../../protocol/primitives.ts'
import { Orchestration } from './plan.ts'
import { NodePath, PlanMistake } from './schema.ts'

export type { RunState } from './schema.ts'

const Round = z.object({ round: Count })

export const orchestrationProtocol = {
  controls: {
    startRun: { params: z.object({ plan: Orchestration }), result: Round },
    cancelRun: { params: z.object({}), result: z.unknown() },
    /** Runs what has not finished. With `path`, tries that failed part alone again. */
    resumeRun: {
      params: z.object({
        path: z.optional(NodePath),
        timeoutSeconds: z.optional(z.number().check(z.positive())),
        /** New limits in seconds for single tasks, by path. */
        limits: z.optional(z.record(NodePath, z.number().check(z.positive()))),
      }),
      result: Round,
    },
  },
  queries: {
    /** The orchestration files in the runner's root, by relative path. */
    runFiles: { params: z.object({}), result: z.array(z.string()) },
    /** Fails with each mistake's file and line. */
    readRunFile: { params: z.object({ file: z.string() }), result: Orchestration },
    /** What only the runner can know: its agents, and the directories that it allows. */
    checkRun: { params: z.object({ plan: Orchestration }), result: z.array(PlanMistake) },
  },
}
