import type { Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { TOPIC_ARGUMENT } from '../../cli/options.ts'

export const fileCommands: CommandGroup[] = [{ heading: 'Code:', order: 12, declare: declareFiles }]

function declareFiles(program: Command): void {
  program
    .command('files')
    .description("list a topic's folder, or show a file")
    .argument(...TOPIC_ARGUMENT)
    .argument('[path]', "a path from the topic's directory")
    .action(lazily(async () => (await import('./actions.ts')).showPath))
}
