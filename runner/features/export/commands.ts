import { type Command, Option } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { nonEmpty, TOPIC_ARGUMENT } from '../../cli/options.ts'

export const exportCommands: CommandGroup[] = [
  { parent: 'topic', heading: 'Changing one:', order: 40, declare: declareExport },
]

function declareExport(topic: Command): void {
  topic
    .command('export')
    .description("print a topic's whole transcript")
    .argument(...TOPIC_ARGUMENT)
    .addOption(
      new Option('--format <format>', "(default: by the file's name, else markdown)").choices([
        'markdown',
        'json',
      ]),
    )
    .option('-o, --output <file>', 'write it to this new file instead', nonEmpty)
    .action(lazily(async () => (await import('./actions.ts')).exportTranscript))
}
