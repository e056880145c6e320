import type { Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { collect, withStartOptions } from '../../cli/options.ts'

export const serviceCommands: CommandGroup[] = [
  { heading: 'Start here:', order: 40, declare: declareService },
]

function declareService(program: Command): void {
  const service = program.command('service').description('keep it running, with systemd or launchd')

  withStartOptions(service.command('install'))
    .description('start it now, and at each login')
    .option('--env <name>', 'give it this variable as it is set now (repeatable)', collect)
    .option('--dry-run', 'print the definition, and change nothing')
    .action(lazily(async () => (await import('./actions.ts')).install))

  service
    .command('uninstall')
    .description('stop and remove the service, and keep the home')
    .action(lazily(async () => (await import('./actions.ts')).uninstall))

  service
    .command('status')
    .description('say whether it is installed and running')
    .action(lazily(async () => (await import('./actions.ts')).status))
}
