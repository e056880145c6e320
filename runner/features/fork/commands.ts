import type { Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { nonEmpty, TOPIC_ARGUMENT } from '../../cli/options.ts'

export const forkCommands: CommandGroup[] = [
  { parent: 'topic', heading: 'Changing one:', order: 20, declare: declareFork },
]

function declareFork(topic: Command): void {
  topic
    .command('fork')
    .description("make a topic that goes on from a finished exchange, with the agent's memory")
    .argument(...TOPIC_ARGUMENT)
    .summary('make a topic that goes on from an exchange')
    .option(
      '--at <exchange>',
      "its number, counted from 1 or back from -1, or its prompt's id (default: the latest)",
      nonEmpty,
    )
    .option('--title <title>', 'what to call it (default: "(Fork) " and the title)', nonEmpty)
    .action(lazily(async () => (await import('./actions.ts')).forkAtExchange))
}
