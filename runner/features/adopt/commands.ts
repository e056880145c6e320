import type { Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { nonEmpty } from '../../cli/options.ts'

export const adoptCommands: CommandGroup[] = [
  { parent: 'topic', heading: 'Topics:', order: 20, declare: declareAdopt },
]

function declareAdopt(topic: Command): void {
  topic
    .command('adopt')
    .summary("bring over pharo-agentic-browser's topics")
    .description(
      "bring over the topics that pharo-agentic-browser has in the image, and make one for each other topic's folder in the root",
    )
    .requiredOption(
      '--agent <agent>',
      "one of `pharo-relay agents`, for topics whose own agent isn't known",
      nonEmpty,
    )
    .option(
      '--runner <runner>',
      "one of `pharo-relay runners` (default: this home's own)",
      nonEmpty,
    )
    .action(lazily(async () => (await import('./actions.ts')).adoptTopics))
}
