import * as z from 'zod/mini'
import {
  describeEvaluation,
  describeFailures,
  withSideOutput,
} from '../../../../shared/protocol/describe-error.ts'
import { withMismatch } from '../../../../shared/protocol/describe-mismatch.ts'
import type { TestTarget } from '../../../../shared/protocol/image.ts'
import { sourceDirOf } from '../../../image/library/source-folder.ts'
import { evaluateInTurn, runTopicTests, type TopicCode } from '../../results/index.ts'
import { described, type ToolContext, type ToolOutput, text, tool } from '../tool.ts'
import { bareSelector, ClassName, PackageName } from './inputs.ts'
import { flagStale, testOutcome } from './outcomes.ts'

const DEFAULT_SECONDS = 10
const MAX_SECONDS = 300
const OUTPUT_CHARS = 20_000

export async function codeIn({ dir, sync, image, packages }: ToolContext): Promise<TopicCode> {
  return {
    image: await image(),
    packages: packages?.() ?? [],
    folder: async () => sync.forFolder(await sourceDirOf(dir)),
  }
}

async function test(context: ToolContext, target: TestTarget): Promise<ToolOutput> {
  const run = await runTopicTests(await codeIn(context), [target], context.signal, { debug: true })
  const text = [run.summary, ...describeFailures(run.failures)].join('\n')
  return {
    text: withMismatch(withSideOutput(text, run), run.mismatch),
    ...testOutcome(run, run.mismatch),
    ranTests: true,
  }
}

const evaluate = tool({
  name: 'pharo_eval',
  description:
    'Evaluate Smalltalk in the live Pharo image, and print the last value. ' +
    'An error comes with its stack, and any result with its Transcript output. Changes to the image are not rolled back.',
  input: {
    code: text('Smalltalk statements, as typed in a Playground, with temporaries declared'),
    timeoutSeconds: described(
      `The time limit (default ${DEFAULT_SECONDS})`,
      z.optional(z.int().check(z.gte(1), z.lte(MAX_SECONDS))),
    ),
  },
  async run({ code: source, timeoutSeconds = DEFAULT_SECONDS }, context): Promise<ToolOutput> {
    const { signal } = context
    const code = await codeIn(context)
    const limits = { timeoutSeconds, outputChars: OUTPUT_CHARS, debug: true }
    const result = await evaluateInTurn(
      code,
      () => code.image.evaluate(source, limits, signal),
      signal,
    )
    const { text, failed, truncated, mismatch } = result
    const shown = truncated ? `${text}\n[Cut at ${OUTPUT_CHARS} characters.]` : text
    return {
      text: withMismatch(describeEvaluation({ ...result, text: shown }), mismatch),
      failed,
      outcome: flagStale(text, mismatch),
    }
  },
})

const classTests = tool({
  name: 'pharo_execute_class_test',
  description: "Run a class's SUnit tests, or one of them, and list each failure.",
  input: {
    className: ClassName,
    testMethodName: described('Run only this test', z.optional(z.string())),
  },
  run: ({ className, testMethodName }, context) =>
    test(context, {
      className,
      ...(testMethodName && { selector: bareSelector(testMethodName) }),
    }),
})

const PACKAGE_TESTS = "Run a package's SUnit tests, and list each failure."

export const runningTools = [
  evaluate,
  classTests,
  // Versions of the Pharo MCP server disagree on which of the two runs one test, so both can.
  { ...classTests, name: 'pharo_execute_all_class_test' },
  tool({
    name: 'pharo_execute_package_test',
    description: PACKAGE_TESTS,
    input: { packageName: PackageName },
    run: ({ packageName }, context) => test(context, { package: packageName }),
  }),
  tool({
    name: 'pharo_screenshot',
    description: 'See the whole Pharo window.',
    input: {},
    readOnly: true,
    run: async (_, { image }) => ({
      text: 'The Pharo world.',
      png: await (await image()).screenshot(),
    }),
  }),
]

export const interopRunningTools = [
  { ...evaluate, name: 'eval' },
  tool({
    name: 'run_class_test',
    description: "Run a class's SUnit tests, and list each failure.",
    input: { class_name: ClassName },
    run: ({ class_name }, context) => test(context, { className: class_name }),
  }),
  tool({
    name: 'run_package_test',
    description: PACKAGE_TESTS,
    input: { package_name: PackageName },
    run: ({ package_name }, context) => test(context, { package: package_name }),
  }),
  tool({
    name: 'read_screen',
    description: 'Describe what is on the Pharo screen, with a picture of it.',
    input: {
      target_type: described(
        'Morphs (world, the default), Spec windows or Roassal canvases',
        z.optional(z.enum(['world', 'spec', 'roassal'])),
      ),
      capture_screenshot: described('False leaves out the picture', z.optional(z.boolean())),
    },
    readOnly: true,
    async run({ target_type = 'world', capture_screenshot = true }, context) {
      const image = await context.image()
      const text = JSON.stringify(await image.describeScreen(target_type))
      return capture_screenshot ? { text, png: await image.screenshot() } : text
    },
  }),
]
