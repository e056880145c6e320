import * as z from 'zod/mini'
import { BlobRef } from './content.ts'
import { ErrorReport, SideOutput } from './error-report.ts'
import { Mismatch } from './mismatch.ts'
import { Count } from './primitives.ts'

export const Name = z.string().check(z.minLength(1), z.maxLength(500))

export const ImageStatus = z.object({
  url: z.string(),
  /** `frozen` takes connections and does not answer. `restarted` is running, since a new launch. */
  state: z.enum(['running', 'frozen', 'gone', 'restarted']),
  /** The image's file, which tells one image from another. Unknown where `/eval` fails. */
  path: z.optional(z.string()),
  version: z.optional(z.string()),
  /** Differs for each launch of the image. */
  launch: z.optional(z.string()),
  /** Why our Smalltalk package is not loaded, if it is not. Changes are then found by polling. */
  packageProblem: z.optional(z.string()),
})
export type ImageStatus = z.infer<typeof ImageStatus>

export function isAnswering(image: Pick<ImageInfo, 'state'> | undefined): boolean {
  return image?.state === 'running' || image?.state === 'restarted'
}

/** The states of a managed image whose VM is not up. `waiting` is for another image to stop. */
const VmState = z.enum(['stopped', 'waiting', 'starting', 'stopping', 'failed'])

/** What a runner tells devices about one of its images. */
export const ImageInfo = z.object({
  name: z.string(),
  state: z.enum([...ImageStatus.shape.state.options, ...VmState.options]),
  /** The runner starts and stops it. Otherwise it is attached by its URL. */
  managed: z.boolean(),
  url: z.optional(z.string()),
  path: z.optional(z.string()),
  /** It is a copy that was made for a topic. No other topic can choose it. */
  own: z.optional(z.boolean()),
  /** Why it has `failed`, or is `waiting`. */
  problem: z.optional(z.string()),
  /** What its server last said. */
  status: ImageStatus,
})
export type ImageInfo = z.infer<typeof ImageInfo>

/** A class, or with `selector` one of its methods. */
export const CodeRef = z.object({
  className: Name,
  classSide: z.boolean(),
  selector: z.optional(Name),
})
export type CodeRef = z.infer<typeof CodeRef>

export const Evaluation = z.object({
  /** The printed value, or the error. */
  text: z.string(),
  failed: z.boolean(),
  truncated: z.boolean(),
  className: z.optional(z.string()),
  ...ErrorReport.shape,
  ...SideOutput.shape,
})
export type Evaluation = z.infer<typeof Evaluation>

export const TestTarget = z.union([
  z.object({ className: Name, selector: z.optional(Name) }),
  z.object({ package: Name }),
])
export type TestTarget = z.infer<typeof TestTarget>

export const TestReport = z.object({
  /** As in SUnit, skipped tests did not run, and expected failures did not pass. */
  ran: Count,
  passed: Count,
  skipped: z.optional(Count),
  expectedFailures: z.optional(Count),
  /** These are among `failures` too. */
  unexpectedPasses: z.optional(Count),
  /** A line in SUnit's words. */
  summary: z.string(),
  failures: z.array(
    z.object({
      test: z.string(),
      kind: z.enum(['failure', 'error']),
      message: z.optional(z.string()),
      ...ErrorReport.shape,
    }),
  ),
  ...SideOutput.shape,
})
export type TestReport = z.infer<typeof TestReport>

export function describeFailure({ kind, test, message }: TestReport['failures'][number]): string {
  return `${kind}: ${test}${message ? `: ${message}` : ''}`
}

/** `stale` is false only for a result that is known to be of the code in the topic's files. */
const measured = { stale: z.boolean(), mismatch: z.optional(Mismatch) }
/** Older runners leave these out. */
export const maybeMeasured = { ...measured, stale: z.optional(z.boolean()) }

export const TestRun = z.extend(TestReport, {
  ...measured,
  /** The packages and patterns that were asked for, and in which no test ran. */
  untested: z.array(z.string()),
  /** How many failures the list leaves out. */
  unlisted: z.optional(Count),
  /** Set for a run in a throwaway copy of the saved image `base`, and not in the topic's image. */
  clean: z.optional(z.boolean()),
  base: z.optional(z.string()),
})
export type TestRun = z.infer<typeof TestRun>

/** A picture of the whole Pharo world, as a PNG. */
export const Capture = z.object({ png: BlobRef, width: Count, height: Count })
export type Capture = z.infer<typeof Capture>

export const Region = z.object({ x: Count, y: Count, width: Count, height: Count })
export type Region = z.infer<typeof Region>
