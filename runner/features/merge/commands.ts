import { type Command, InvalidArgumentError } from 'commander'
import type { MergeChoices } from '../../../shared/features/merge/schema.ts'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { topicCommand } from '../../cli/options.ts'

const actions = (): Promise<typeof import('./actions.ts')> => import('./actions.ts')

const KEEP = ['--keep <id=side>', 'decide a conflict for topic or base (repeatable)'] as const

export const mergeCommands: CommandGroup[] = [{ parent: 'git', order: 20, declare: declareMerge }]

function declareMerge(git: Command): void {
  topicCommand(git, 'update', "merge the base into the topic's worktree")
    .option(...KEEP, addChoice)
    .action(lazily(async () => (await actions()).updateFromBase))
  topicCommand(git, 'merge', "merge the topic's worktree into its base")
    .option(...KEEP, addChoice)
    .action(lazily(async () => (await actions()).mergeIntoBase))
}

function addChoice(text: string, earlier: MergeChoices = {}): MergeChoices {
  const [id, side] = text.split('=')
  if (id && (side === 'topic' || side === 'base')) return { ...earlier, [id]: side }
  throw new InvalidArgumentError("Give a conflict's id and a side: ID=topic or ID=base.")
}
