import type { Context } from '../../cli/action.ts'
import { withTopic } from '../../cli/connection.ts'
import { control } from '../../cli/delivery.ts'
import { oneLine } from '../../cli/terminal/text.ts'
import type { BranchChoice } from './source.ts'

export function addWorktree(
  context: Context,
  name: string,
  { base, branch }: BranchChoice,
): Promise<void> {
  return withTopic(context, name, async (open) => {
    const made = await control(open, 'addWorktree', { base, branch })
    context.out.result(made, oneLine(`The topic now works in ${made.dir}, on ${made.branch}.`))
  })
}

export function removeWorktree(context: Context, name: string): Promise<void> {
  return withTopic(context, name, async (open) => {
    const left = await control(open, 'removeWorktree', {})
    const text = `The topic is back in ${left.dir}. The branch ${left.branch} is kept.`
    context.out.result(left, oneLine(text))
  })
}
