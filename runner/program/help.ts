import { type Command, Help, type HelpConfiguration } from 'commander'
import { pathOf, positionAfter } from '../cli/position.ts'
import type { Paint } from '../cli/terminal/output.ts'
import { refuseUnknownCommand } from './mistakes.ts'

const FIRST_STEPS = `
First steps:
  pharo-relay up
  pharo-relay topic new --title Tour --agent tour     (in a second terminal)
  pharo-relay send Tour "Show me around" --wait

Name a topic by its title or its id.`

/** Subcommands inherit this style. Commander strips the colours when the output takes none. */
export function helpStyle({ bold, cyan }: Paint): HelpConfiguration {
  return {
    showGlobalOptions: true,
    subcommandTerm: (command) => [command.name(), ...placeholdersOf(command)].join(' '),
    styleTitle: bold,
    styleSubcommandText: cyan,
    styleOptionText: cyan,
    formatHelp(command, helper) {
      const sections = Help.prototype.formatHelp
        .call(helper, command, helper)
        .trimEnd()
        .split('\n\n')
      const isFlags = (section: string): number => Number(/^.*Options:/.test(section))
      return `${sections.toSorted((a, b) => isFlags(a) - isFlags(b)).join('\n\n')}\n`
    },
  }
}

/** Call this after all commands are declared. */
export function addHelp(program: Command): void {
  program
    .addHelpText('after', FIRST_STEPS)
    .command('help')
    .helpGroup('Set-up:')
    .description('show help for a command')
    .argument('[command...]', 'such as: topic new')
    .action((words: string[]) => {
      refuseUnknownCommand(program, words)
      const { command, operands } = positionAfter(program, words)
      if (command === program && operands[0])
        program.error(`error: unknown command '${operands[0]}'`)
      command.help()
    })
  pointToHelp(program)
}

function pointToHelp(command: Command): void {
  const path = pathOf(command)
  const required = command.options.filter(({ mandatory }) => mandatory).map(({ flags }) => flags)
  const inputs = [...required, ...placeholdersOf(command)]
  const usage = inputs.length > 0 ? `Usage: ${[path, ...inputs].join(' ')}\n` : ''
  command.helpCommand(false).showHelpAfterError(`${usage}See \`${path} --help\`.`)
  for (const child of command.commands) pointToHelp(child)
}

function placeholdersOf(command: Command): string[] {
  return command.registeredArguments.map((argument) =>
    argument.required ? `<${argument.name()}>` : `[${argument.name()}]`,
  )
}
