import type { Command } from 'commander'
import { runnerNameOption } from '../../features/devices/runner-commands.ts'
import { lazily } from '../action.ts'
import { loopbackOption, portOption, withPlaceOptions } from '../options.ts'

export function upCommand(program: Command): void {
  withPlaceOptions(program.command('up'))
    .summary('start everything, and print a link to open')
    .description('start the relay and the runner, and print a pairing link')
    .addOption(portOption())
    .addOption(loopbackOption())
    .addOption(runnerNameOption())
    .option('--no-open', 'do not open the link in a browser')
    .action(lazily(async () => (await import('../actions/up.ts')).up))
}

/** The two halves of `up`. */
export function serviceCommands(program: Command): void {
  program
    .command('serve')
    .description('run the relay alone, on loopback')
    .addOption(portOption())
    .action(lazily(async () => (await import('../actions/serve.ts')).serve))

  withPlaceOptions(program.command('runner'))
    .summary('run the runner alone')
    .description('run agents for the relay that this home belongs to')
    .addOption(loopbackOption())
    .addOption(runnerNameOption())
    .action(lazily(async () => (await import('../actions/runner.ts')).runner))
}
