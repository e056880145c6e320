import { type Command, InvalidArgumentError, Option } from 'commander'
import { type CommandGroup, lazily } from '../cli/action.ts'
import {
  loopbackOption,
  nonEmpty,
  withPlaceOptions,
  withRelayOptions,
  withStartOptions,
} from '../cli/options.ts'

const NAME_CHARS = 60

/** The commands that start a relay or a runner. */
export const startCommands: CommandGroup[] = [
  { heading: 'Start here:', order: 10, declare: declareUp },
  { heading: 'Parts:', order: 10, declare: declareParts },
  { parent: 'service', order: 10, declare: declareServiceRun },
]

function declareUp(program: Command): void {
  withStartOptions(program.command('up'))
    .summary('start everything, and print a link to open')
    .description('start the relay and the runner, and print a pairing link')
    .addOption(runnerNameOption())
    .option('--setup', 'offer the images on this machine, as at the first start')
    .option('--no-open', 'do not open the link in a browser')
    .action(lazily(async () => (await import('./actions.ts')).up))
}

/** The two halves of `up`. */
function declareParts(program: Command): void {
  withRelayOptions(program.command('serve'))
    .description('run the relay alone, on loopback')
    .action(lazily(async () => (await import('./actions.ts')).serve))

  withPlaceOptions(program.command('runner'))
    .summary('run the runner alone')
    .description('run agents for the relay that this home belongs to')
    .addOption(loopbackOption())
    .addOption(runnerNameOption())
    .action(lazily(async () => (await import('./actions.ts')).runner))
}

function declareServiceRun(service: Command): void {
  withStartOptions(service.command('run'))
    .description('what the service runs: `up`, with no pairing link')
    .action(lazily(async () => (await import('./actions.ts')).runUnattended))
}

function runnerNameOption(): Option {
  const description = "what devices call this runner (default: as before, else this device's name)"
  return new Option('--name <name>', description).argParser((text) => {
    const name = nonEmpty(text).trim()
    if (name.length <= NAME_CHARS) return name
    throw new InvalidArgumentError(`Use at most ${NAME_CHARS} characters.`)
  })
}
