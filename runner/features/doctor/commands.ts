import type { Command } from 'commander'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { loopbackOption, nonEmpty, withPlaceOptions } from '../../cli/options.ts'

export const doctorCommands: CommandGroup[] = [
  { heading: 'Start here:', order: 20, declare: declareDoctor },
]

function declareDoctor(program: Command): void {
  withPlaceOptions(program.command('doctor'))
    .summary('check the set-up, and say what to mend')
    .description('check the relay, the agents, the image and the configuration')
    .addOption(loopbackOption())
    .option('--image <image>', 'the image to check, from `image list` (default: default)', nonEmpty)
    .option('--live', 'also start each agent, ask the model once, and send a test notification')
    .action(lazily(async () => (await import('./actions.ts')).doctor))
}
