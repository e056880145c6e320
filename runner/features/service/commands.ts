import type { Command } from 'commander'
import { lazily } from '../../cli/action.ts'
import { collect, loopbackOption, portOption, withPlaceOptions } from '../../cli/options.ts'

export function backgroundCommands(program: Command): void {
  const service = program.command('service').description('keep it running, with systemd or launchd')
  const withRunOptions = (name: string): Command =>
    withPlaceOptions(service.command(name)).addOption(portOption()).addOption(loopbackOption())

  withRunOptions('install')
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

  withRunOptions('run')
    .description('what the service runs: `up`, with no pairing link')
    .action(lazily(async () => (await import('./run-action.ts')).run))
}

export function watchCommand(program: Command): void {
  program
    .command('watch')
    .summary('print approvals and other events as they happen')
    .description('print approvals, ended turns and other events as they happen')
    .argument('[topic]', 'only this topic and its runner')
    .option('--bell', 'ring the terminal when something needs you')
    .option('--notify', 'raise a desktop notification when something needs you')
    .action(lazily(async () => (await import('../notifications/actions.ts')).watch))
}
