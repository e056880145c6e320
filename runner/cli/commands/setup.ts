import type { Command } from 'commander'
import { lazily } from '../action.ts'
import { loopbackOption, rootOption, withPlaceOptions } from '../options.ts'

export function agentsCommand(program: Command): void {
  program
    .command('agents')
    .description('list the agents, and which are installed')
    .addOption(rootOption())
    .action(lazily(async () => (await import('../actions/agents.ts')).agents))
}

export function doctorCommand(program: Command): void {
  withPlaceOptions(program.command('doctor'))
    .summary('check the set-up, and say what to mend')
    .description('check the relay, the agents, the image and the configuration')
    .addOption(loopbackOption())
    .option('--live', 'also start each agent, ask the model once, and send a test notification')
    .action(lazily(async () => (await import('../../features/doctor/actions.ts')).doctor))
}
