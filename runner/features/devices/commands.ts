import type { Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { nonEmpty } from '../../cli/options.ts'

const DEVICE = 'its id, the beginning of its id, or its name'

export const deviceCommands: CommandGroup[] = [
  { heading: 'Devices:', order: 10, declare: declareDevices },
]

function declareDevices(program: Command): void {
  program
    .command('pair')
    .description('make a link that lets one more device join')
    .action(lazily(async () => (await import('./actions.ts')).pair))

  program
    .command('join')
    .description('make this home a device of a relay')
    .argument('<link>', 'a link from `pharo-relay pair`')
    .option('--name <name>', 'what other devices call this one (default: the host name)', nonEmpty)
    .action(lazily(async () => (await import('./actions.ts')).joinWorkspace))

  const devices = program
    .command('devices')
    .description('list, rename or revoke the paired devices')
    .action(lazily(async () => (await import('./actions.ts')).showDevices))

  devices
    .command('rename')
    .description('change what a device is called')
    .argument('<device>', DEVICE)
    .argument('<name>', 'its new name', nonEmpty)
    .action(lazily(async () => (await import('./actions.ts')).changeDeviceName))

  devices
    .command('revoke')
    .description("remove a device, and change the workspace's key")
    .argument('<device>', DEVICE)
    .action(lazily(async () => (await import('./actions.ts')).revoke))

  program
    .command('runners')
    .description('list the runners, with their agents and images')
    .action(lazily(async () => (await import('./actions.ts')).showRunners))
}
