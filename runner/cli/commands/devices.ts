import type { Command } from 'commander'
import { lazily } from '../action.ts'
import { nonEmpty } from '../options.ts'

export function deviceCommands(program: Command): void {
  program
    .command('pair')
    .description('make a link that lets one more device join')
    .action(lazily(async () => (await import('../actions/devices.ts')).pair))

  program
    .command('join')
    .description('make this home a device of a relay')
    .argument('<link>', 'a link from `pharo-relay pair`')
    .option('--name <name>', 'what other devices call this one (default: the host name)', nonEmpty)
    .action(lazily(async () => (await import('../actions/devices.ts')).join))

  program
    .command('devices')
    .description('list the paired devices')
    .action(lazily(async () => (await import('../actions/devices.ts')).devices))
}
