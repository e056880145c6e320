import type { Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'

export const notificationCommands: CommandGroup[] = [
  { heading: 'Topics:', order: 30, declare: declareWatch },
]

function declareWatch(program: Command): void {
  program
    .command('watch')
    .summary('print approvals and other events as they happen')
    .description('print approvals, ended turns and other events as they happen')
    .argument('[topic]', 'only this topic and its runner')
    .option('--bell', 'ring the terminal when something needs you')
    .option('--notify', 'raise a desktop notification when something needs you')
    .action(lazily(async () => (await import('./actions.ts')).watch))
}
