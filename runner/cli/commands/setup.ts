import type { Command } from 'commander'
import { lazily } from '../action.ts'
import { loopbackOption, rootOption, withPlaceOptions } from '../options.ts'

export function setupCommands(program: Command): void {
  program
    .command('agents')
    .description('list the agents, and which are installed')
    .addOption(rootOption())
    .action(lazily(async () => (await import('../actions/agents.ts')).agents))

  withPlaceOptions(program.command('doctor'))
    .description('check the relay, the agents, the image and the configuration')
    .addOption(loopbackOption())
    .action(lazily(async () => (await import('../actions/doctor.ts')).doctor))
}
