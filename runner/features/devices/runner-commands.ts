import { type Command, InvalidArgumentError, Option } from 'commander'
import { lazily } from '../../cli/action.ts'
import { nonEmpty } from '../../cli/options.ts'

const NAME_CHARS = 60

export function runnerCommands(program: Command): void {
  program
    .command('runners')
    .description('list the runners, with their agents and images')
    .action(lazily(async () => (await import('./runner-actions.ts')).runners))
}

export function runnerNameOption(): Option {
  const description = "what devices call this runner (default: as before, else this device's name)"
  return new Option('--name <name>', description).argParser((text) => {
    const name = nonEmpty(text).trim()
    if (name.length <= NAME_CHARS) return name
    throw new InvalidArgumentError(`Use at most ${NAME_CHARS} characters.`)
  })
}
