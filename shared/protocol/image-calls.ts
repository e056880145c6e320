import * as z from 'zod/mini'
import { BlobRef } from './content.ts'
import {
  Capture,
  CodeRef,
  Evaluation,
  maybeMeasured,
  Name,
  Region,
  TestReport,
  TestRun,
  TestTarget,
} from './image.ts'
import { Id } from './primitives.ts'

export const IMAGE_CONTROLS = {
  evaluate: {
    params: z.object({
      source: z.string(),
      timeoutSeconds: z.optional(z.int().check(z.gte(1), z.lte(3600))),
      /** Asks for a `handle`, by which the result can be inspected. */
      keep: z.optional(z.boolean()),
    }),
    result: z.extend(Evaluation, { ...maybeMeasured, handle: z.optional(z.string()) }),
  },
  runTests: {
    params: z.object({ target: TestTarget }),
    result: z.extend(TestReport, maybeMeasured),
  },
  /** No `targets` stands for the topic's packages. `run` is any new id, for `stopTests`. */
  test: {
    params: z.object({
      run: z.string(),
      targets: z.array(z.union([Name, TestTarget])),
      clean: z.optional(z.boolean()),
    }),
    result: TestRun,
  },
  stopTests: { params: z.object({ run: z.string() }), result: z.unknown() },
  captureScreen: { params: z.object({}), result: Capture },
  /** Saves a capture, or a region of it, under `screenshots/`. Gives the file's name. */
  saveScreenshot: {
    params: z.object({ png: BlobRef, region: z.optional(Region) }),
    result: z.string(),
  },
  /** Binds the topic to the image that is running now, in place of its own. */
  rebindImage: { params: z.object({}), result: z.unknown() },
}

const inTopic = { topic: Id }

/** The topic's image answers these, or its Tonel files when no image does. */
export const IMAGE_QUERIES = {
  packages: {
    params: z.object(inTopic),
    result: z.object({ from: z.enum(['image', 'files']), names: z.array(z.string()) }),
  },
  classes: { params: z.object({ ...inTopic, package: Name }), result: z.array(z.string()) },
  methods: { params: z.object({ ...inTopic, className: Name }), result: z.array(CodeRef) },
  /** Tonel text. */
  source: { params: z.object({ ...inTopic, ref: CodeRef }), result: z.string() },
  /** Whole mentions that go on from `typed`, which starts with `@`. `files` adds matching paths. */
  completeMention: {
    params: z.object({ ...inTopic, typed: Name, files: z.optional(z.boolean()) }),
    result: z.array(z.string()),
  },
}
