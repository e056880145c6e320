import type { Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { TOPIC_ARGUMENT } from '../../cli/options.ts'

export const resultsCommands: CommandGroup[] = [
  { heading: 'Code:', order: 30, declare: declareTest },
]

function declareTest(program: Command): void {
  program
    .command('test')
    .description("run SUnit tests on a topic's code")
    .argument(...TOPIC_ARGUMENT)
    .argument('[tests...]', "a package, a pattern, a class or 'Class>>test' (default: the topic's)")
    .option(
      '--clean',
      "run them in a throwaway copy of the saved image, with only the topic's files",
    )
    .action(lazily(async () => (await import('./actions.ts')).test))
}
