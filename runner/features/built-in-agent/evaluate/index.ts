import * as z from 'zod/mini'
import type { ChangeAuthor } from '../../../../shared/features/sync/schema.ts'
import { describeEvaluation } from '../../../../shared/protocol/describe-error.ts'
import { withMismatch } from '../../../../shared/protocol/describe-mismatch.ts'
import type { Mismatch } from '../../../../shared/protocol/mismatch.ts'
import { Problem } from '../../../../shared/protocol/problem.ts'
import { unlessAborted } from '../../../../shared/support/abort.ts'
import { type Clock, systemClock } from '../../../../shared/support/clock.ts'
import { excerpt } from '../../../../shared/support/text.ts'
import type { Home } from '../../../home/home.ts'
import { bounded } from '../../../image/evaluate.ts'
import { Interop } from '../../../image/interop.ts'
import { type ImageRoute, locateImage } from '../../../image/locate.ts'
import { stockImage } from '../../../image/stock.ts'
import type { StockImage } from '../../../image/types.ts'
import type { AgentTool, AgentToolContext, ToolResult } from '../core/tool.ts'
import { holdImage } from './hold.ts'
import { evaluateLive } from './live-image.ts'

const TITLE_CHARS = 80

const Input = z.strictObject({ source: z.string().check(z.regex(/\S/)) })

const SPEC: AgentTool['spec'] = {
  name: 'evaluate',
  description: [
    'Evaluates Smalltalk in the live Pharo image, as a Playground does, and answers',
    '"<ClassName>: <printed value>" for the last statement, or the error with its stack.',
    'Declare temporaries, as in "| a b |". They do not outlive the call; changes to the image do.',
    'Long output is cut and ends in "…", and code that runs too long is stopped.',
    'To show the user something, send "pharo browse: aClassOrMethod" or "pharo inspect: anObject".',
  ].join(' '),
  parameters: {
    type: 'object',
    properties: { source: { type: 'string', description: 'Smalltalk statements.' } },
    required: ['source'],
    additionalProperties: false,
  },
}

export interface EvaluateOptions {
  /** The interop server's URL. Undefined where `--pharo` is none. */
  readonly url: string | undefined
  /** Under a runner: where to ask for the topic's image, in place of `url`. */
  readonly route?: ImageRoute
  /** Agents that share a home take turns at an image. */
  readonly home: Pick<Home, 'folder'>
  /** Who is credited with what the evaluations change. */
  readonly author?: ChangeAuthor
  /** How the image's code differs from that of the project in `dir`. */
  compare?(image: StockImage, dir: string): Promise<Mismatch | undefined>
  readonly clock?: Clock
}

/** The built-in agent's one tool. Its results' `details` are a `LiveResult`. */
export function evaluateTool({
  url,
  route,
  home,
  author,
  compare,
  clock = systemClock,
}: EvaluateOptions): AgentTool {
  const locate = async (signal: AbortSignal): Promise<string | undefined> =>
    route ? locateImage(route, signal) : url

  async function run(source: string, context: AgentToolContext): Promise<ToolResult> {
    const { signal, timeoutSeconds, outputLimit, dir } = context
    const interop = new Interop(await locate(signal), clock)
    const mismatch = compare && (await unlessAborted(compare(stockImage(interop), dir), signal))
    const limits = { timeoutSeconds, outputChars: outputLimit, debug: true }
    const result = await evaluateLive(interop, source, limits, signal, author)
    const { className, failed, truncated, live } = result
    const text = className ? `${className}: ${result.text}` : result.text
    const shown = bounded(
      withMismatch(describeEvaluation({ ...result, text }), mismatch),
      outputLimit,
    )
    const isTruncated = truncated || shown.truncated
    return { output: shown.text, isError: failed, isTruncated, details: live }
  }

  return {
    spec: SPEC,
    prepare(input) {
      const source = Input.safeParse(input).data?.source
      if (!source) {
        const rule = 'evaluate takes exactly one argument, "source": a string of Smalltalk code.'
        throw new Problem('invalid', rule)
      }
      const title = `Evaluate ${excerpt(source, TITLE_CHARS)}`
      return { title, source, run: (context) => run(source, context) }
    },
    async hold(signal, onWait) {
      const found = await locate(signal)
      return found ? holdImage(home, found, { signal, onWait }) : async () => {}
    },
  }
}
