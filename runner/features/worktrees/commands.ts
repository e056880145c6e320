import type { Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { nonEmpty, TOPIC_ARGUMENT } from '../../cli/options.ts'

export const worktreeCommands: CommandGroup[] = [
  { parent: 'topic', heading: 'Changing one:', order: 60, declare: declareWorktree },
]

function declareWorktree(topic: Command): void {
  const worktree = topic.command('worktree').description('give a topic a git worktree of its own')
  worktree
    .command('add')
    .description('move the topic to a new worktree, on a new branch')
    .argument(...TOPIC_ARGUMENT)
    .option('--base <branch>', 'start from this branch (default: what is checked out)', nonEmpty)
    .option('--branch <name>', 'the name of the new branch', nonEmpty)
    .action(lazily(async () => (await import('./actions.ts')).addWorktree))
  worktree
    .command('remove')
    .description('remove it unless work would be lost; its branch stays')
    .argument(...TOPIC_ARGUMENT)
    .action(lazily(async () => (await import('./actions.ts')).removeWorktree))
}
