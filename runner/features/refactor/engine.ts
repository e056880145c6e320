// Talks to PharoRelayRefactoring in the image.
import * as z from 'zod/mini'
import { checkRefactoring } from '../../../shared/features/refactor/actions.ts'
import type { Refactoring } from '../../../shared/features/refactor/index.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { fromImageText, toImageText } from '../../image/line-ends.ts'
import type { Image } from '../../image/types.ts'
import { sideOf } from '../mcp/index.ts'

const TIMEOUT_MS = 60_000

const Edit = z.object({
  name: z.string(),
  package: z.string(),
  before: z.string(),
  after: z.string(),
})
export type Edit = z.infer<typeof Edit>

const Plan = z.object({
  fingerprint: z.string(),
  edits: z.array(Edit),
  warnings: z.array(z.string()),
})
export type Plan = z.infer<typeof Plan>

const Answer = z.union([Plan, z.object({ refusal: z.string() })])

/** Works out a refactoring within `packages`, and makes it if `apply` is the plan's fingerprint. */
export async function runEngine(
  image: Image,
  refactoring: Refactoring,
  packages: readonly string[],
  apply?: string,
): Promise<Plan> {
  const { className, target, code, ...rest } = checkRefactoring(refactoring)
  const destination = target === undefined ? undefined : sideOf(target)
  const request = {
    ...rest,
    ...sideOf(className),
    target: destination?.className,
    targetSide: destination?.classSide,
    code: code && toImageText(code),
    packages,
    apply,
  }
  const answer = await image.ask(
    'PharoRelayRefactoring',
    { ...request, op: 'refactor', timeoutMs: TIMEOUT_MS },
    Answer,
  )
  if ('refusal' in answer)
    throw new Problem('invalid', `Nothing was changed. ${oneLine(answer.refusal)}`)
  return { ...answer, edits: mergeEdits(answer.edits), warnings: answer.warnings.map(oneLine) }
}

/** One edit for each definition. A method may be rewritten in steps, and a class has many parts. */
function mergeEdits(edits: readonly Edit[]): Edit[] {
  const merged = new Map<string, Edit>()
  for (const edit of edits) {
    const key = `${edit.package} ${edit.name}`
    const [before, after] = [linesOf(edit.before), linesOf(edit.after)]
    const earlier = merged.get(key)
    if (!earlier) merged.set(key, { ...edit, before, after })
    else if (edit.name.includes('>>')) earlier.after = after
    else merged.set(key, { ...edit, before: earlier.before + before, after: earlier.after + after })
  }
  return [...merged.values()].filter(({ before, after }) => before !== after)
}

function linesOf(text: string): string {
  return text && `${fromImageText(text).trimEnd()}\n`
}

function oneLine(message: string): string {
  // The engine leaves its macro for a new line in some messages.
  return message.replace(/(\s|<n>)+/g, ' ').trim()
}
