import { describeMerge } from '../../../shared/features/merge/describe.ts'
import type { MergeChoices, MergeConflict } from '../../../shared/features/merge/schema.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { withTopic } from '../../cli/connection.ts'
import { control } from '../../cli/delivery.ts'
import { indent, neutralise, oneLine } from '../../cli/terminal/text.ts'

interface Options {
  readonly keep?: MergeChoices
}

export function updateFromBase(context: Context, name: string, { keep }: Options): Promise<void> {
  return merge(context, name, 'updateFromBase', keep)
}

export function mergeIntoBase(context: Context, name: string, { keep }: Options): Promise<void> {
  return merge(context, name, 'mergeIntoBase', keep)
}

function merge(
  context: Context,
  name: string,
  direction: 'updateFromBase' | 'mergeIntoBase',
  choices: MergeChoices | undefined,
): Promise<void> {
  return withTopic(context, name, async (open) => {
    const result = await control(open, direction, { choices })
    const parts = [...result.conflicts.map(describeConflict), oneLine(describeMerge(result))]
    context.out.result(result, parts.join('\n\n'))
    if (result.state !== 'conflicts') return
    const remedy = 'Run it again with `--keep ID=topic` or `--keep ID=base` for each conflict.'
    throw new Problem('conflict', remedy)
  })
}

function describeConflict(conflict: MergeConflict): string {
  const { id, path, definition } = conflict
  const sides = (['topic', 'base'] as const).flatMap((side) => {
    const { change, hunks, omitted } = conflict[side]
    const heading = `  The ${side} ${change} it${omitted ? ` (${omitted})` : ''}`
    return hunks ? [heading, indent(neutralise(hunks), '    ')] : heading
  })
  return [oneLine(`${id}  ${definition ? `${definition} in ` : ''}${path}`), ...sides].join('\n')
}
