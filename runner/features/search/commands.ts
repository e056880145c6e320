import { type Command, InvalidArgumentError } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { wholeNumber } from '../../cli/options.ts'

const MOST_HITS = 1000

export const searchCommands: CommandGroup[] = [
  { heading: 'Topics:', order: 40, declare: declareSearch },
]

function declareSearch(program: Command): void {
  program
    .command('search')
    .description('find a phrase in titles and transcripts')
    .argument('<text...>', 'case and accents do not matter')
    .option('--limit <number>', 'the most matches to show (default: 50)', (text) => {
      if (wholeNumber(text) >= 1 && wholeNumber(text) <= MOST_HITS) return wholeNumber(text)
      throw new InvalidArgumentError(`Give a number from 1 to ${MOST_HITS}.`)
    })
    .action(lazily(async () => (await import('./actions.ts')).searchTopics))
}
