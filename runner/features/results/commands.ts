import { type Command, InvalidArgumentError } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { TOPIC_ARGUMENT, wholeNumber } from '../../cli/options.ts'

export const resultsCommands: CommandGroup[] = [
  { heading: 'Code:', order: 30, declare: declareTest },
  { heading: 'Code:', order: 31, declare: declareEval },
]

function seconds(text: string): number {
  const number = wholeNumber(text)
  if (number >= 1 && number <= 3600) return number
  throw new InvalidArgumentError('Give 1 to 3600 seconds.')
}

function declareEval(program: Command): void {
  program
    .command('eval')
    .description("evaluate Smalltalk in a topic's image")
    .argument(...TOPIC_ARGUMENT)
    .argument('<code>', 'statements as in a Playground, or - for standard input')
    .option('--timeout <seconds>', 'stop it after this long (default: 10)', seconds)
    .action(lazily(async () => (await import('./actions.ts')).evaluate))
}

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
    .option('--changed', 'run only those that reach the latest changes, and show coverage')
    .option('--changed-first', 'do so, and go on with all tests unless one fails')
    .action(lazily(async () => (await import('./actions.ts')).test))
}
