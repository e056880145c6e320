import { type Command, Option } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { topicCommand, wholeNumber } from '../../cli/options.ts'

export const storageCommands: CommandGroup[] = [
  { heading: 'Set-up:', order: 45, declare: declareStorage },
]

function declareStorage(program: Command): void {
  const storage = program
    .command('storage')
    .description('show what the relay stores, and free some')
    .option('--all', 'list every topic, not only the ten largest')
    .action(lazily(async () => (await import('./actions.ts')).showStorage))

  const age = new Option('--older-than <days>', 'how long they have been quiet (default: 30)')
  storage
    .command('offload')
    .description("move old archived topics to their runner's disk")
    .argument('[topic...]', 'these instead, archived or not')
    .addOption(age.argParser(wholeNumber))
    .action(lazily(async () => (await import('./actions.ts')).offload))

  topicCommand(storage, 'restore', 'put an offloaded topic back at the relay').action(
    lazily(async () => (await import('./actions.ts')).bringTopicBack),
  )

  storage
    .command('limit')
    .description('set the size at 80% of which you are warned')
    .argument('<size>', 'such as 20GB, or none')
    .action(lazily(async () => (await import('./actions.ts')).setLimit))
}
