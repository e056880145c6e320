import type { Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { nonEmpty, topicCommand } from '../../cli/options.ts'

const actions = (): Promise<typeof import('./actions.ts')> => import('./actions.ts')

export const gitCommands: CommandGroup[] = [{ heading: 'Code:', order: 15, declare: declareGit }]

function declareGit(program: Command): void {
  const git = program.command('git').description("commit, push and merge a topic's work")
  topicCommand(git, 'status', 'show the branch, and what is uncommitted or not pushed')
    .option('--fetch', 'ask the remote what it has first')
    .action(lazily(async () => (await actions()).showStatus))
  topicCommand(git, 'commit', "commit the topic's changes, or only some files")
    .argument('[files...]', "files or folders, from the topic's directory")
    .requiredOption('-m, --message <text>', 'the commit message', nonEmpty)
    .action(lazily(async () => (await actions()).commitFiles))
  topicCommand(git, 'push', 'push the branch, never by force').action(
    lazily(async () => (await actions()).pushBranch),
  )
  topicCommand(git, 'pr', 'push and open a pull request, or show its checks')
    .option('--title <title>', "its title (default: the topic's)", nonEmpty)
    .option('--body <text>', 'its description')
    .option('--base <branch>', 'the branch that it goes into', nonEmpty)
    .option('--draft', 'open it as a draft')
    .action(lazily(async () => (await actions()).openPullRequest))
}
