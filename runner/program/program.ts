import { Command, CommanderError } from 'commander'
import picocolors from 'picocolors'
import { type CommandGroup, HEADINGS } from '../cli/action.ts'
import { coreCommands } from '../cli/commands.ts'
import { nonEmpty } from '../cli/options.ts'
import { Output } from '../cli/terminal/output.ts'
import { neutralise } from '../cli/terminal/text.ts'
import { FEATURES } from '../features/index.ts'
import { startCommands } from './commands.ts'
import { addHelp, helpStyle } from './help.ts'
import { refuseUnknownCommand, withRemedy } from './mistakes.ts'

/** Set by the build. */
declare const PHARO_RELAY_VERSION: string

const EXIT = { success: 0, failure: 1, usage: 2 } as const

/** Runs one command, and gives the process's exit code. */
export async function runCli(args: readonly string[]): Promise<number> {
  const json = args.includes('--json')
  try {
    const program = buildProgram(json)
    refuseUnknownCommand(program, args)
    await program.parseAsync(args, { from: 'user' })
    return EXIT.success
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.success : EXIT.usage
    new Output(json).error(error)
    return EXIT.failure
  }
}

export function buildProgram(json: boolean): Command {
  const program = new Command('pharo-relay')
    .description('Run coding agents beside a live Pharo image, and steer them from any browser.')
    .option('--home <dir>', 'keys and data ($PHARO_RELAY_HOME, ~/.pharo-relay)', nonEmpty)
    .option('--json', 'print only JSON, one value a line')
    .option('-V, --version', 'print the version')
    .helpOption('-h, --help', 'show help')
    .configureHelp(helpStyle(picocolors.createColors(true)))
    .configureOutput({
      writeOut: (text) => (json ? process.stderr : process.stdout).write(text),
      outputError: (text, write) => write(neutralise(withRemedy(text))),
    })
    .exitOverride()
  program.on('option:version', () => {
    new Output(json).result({ version: PHARO_RELAY_VERSION }, PHARO_RELAY_VERSION)
    throw new CommanderError(0, 'commander.version', PHARO_RELAY_VERSION)
  })
  const featureCommands = FEATURES.flatMap(({ commands = [] }) => commands)
  declareCommands(program, [...startCommands, ...coreCommands, ...featureCommands])
  addHelp(program)
  takeChoicesInAnyCase(program)
  return program
}

/** Help lists commands in the order of their declaration, and a parent must precede its children. */
function declareCommands(program: Command, groups: readonly CommandGroup[]): void {
  const depth = ({ parent }: CommandGroup): number => (parent ? 1 : 0)
  const section = ({ heading }: CommandGroup): number => (heading ? HEADINGS.indexOf(heading) : -1)
  const sorted = groups.toSorted(
    (a, b) => depth(a) - depth(b) || section(a) - section(b) || a.order - b.order,
  )
  for (const group of sorted) {
    const parent = group.parent
      ? program.commands.find((command) => command.name() === group.parent)
      : program
    if (!parent) throw new Error(`No feature declares the command \`${group.parent}\`.`)
    parent.commandsGroup(group.heading ?? 'Commands:')
    group.declare(parent)
  }
}

function takeChoicesInAnyCase(command: Command): void {
  for (const input of [...command.options, ...command.registeredArguments]) {
    const { argChoices, parseArg } = input
    if (!argChoices || !parseArg) continue
    input.parseArg = (text, earlier) => {
      const meant = argChoices.find((choice) => choice.toLowerCase() === text.trim().toLowerCase())
      return parseArg(meant ?? text, earlier)
    }
  }
  for (const child of command.commands) takeChoicesInAnyCase(child)
}
