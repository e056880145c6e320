import type { Command, Option } from 'commander'

/** The command and operands that a partial command line selects. Finding it runs no action. */
export interface Position {
  readonly command: Command
  /** The words after the command's name that are neither flags nor their values. */
  readonly operands: readonly string[]
  readonly values: ReadonlyMap<string, string>
  /** The flag whose value comes next. */
  readonly awaiting?: Option
  readonly takesFlags: boolean
}

export function positionAfter(program: Command, words: readonly string[]): Position {
  let command = program
  let awaiting: Option | undefined
  let takesFlags = true
  const operands: string[] = []
  const values = new Map<string, string>()
  for (const word of words) {
    if (awaiting) {
      values.set(awaiting.name(), word)
      awaiting = undefined
    } else if (takesFlags && word === '--') takesFlags = false
    else if (takesFlags && /^-./.test(word)) {
      const [flag = '', value] = word.split(/=(.*)/s)
      const option = findOption(command, flag)
      if (option && value !== undefined) values.set(option.name(), value)
      else if (option?.required) awaiting = option
    } else {
      const child = operands.length === 0 ? childOf(command, word) : undefined
      if (child) command = child
      else operands.push(word)
    }
  }
  return { command, operands, values, awaiting, takesFlags }
}

function childOf(command: Command, name: string): Command | undefined {
  return command.commands.find((child) => child.name() === name)
}

/** The command that runs when no subcommand is named. */
export function defaultOf(command: Command): Command {
  // Commander has no public way to ask.
  return childOf(command, Reflect.get(command, '_defaultCommandName')) ?? command
}

export function acceptedOptions(command: Command): Option[] {
  return ancestryOf(defaultOf(command)).flatMap(({ options }) => options)
}

export function findOption(command: Command, flag: string): Option | undefined {
  return acceptedOptions(command).find(({ long, short }) => flag === long || flag === short)
}

/** Such as `pharo-relay topic new`. */
export function pathOf(command: Command): string {
  return ancestryOf(command)
    .map((each) => each.name())
    .join(' ')
}

/** All the commands below this one that help shows. */
export function descendantsOf(command: Command): Command[] {
  return shownBelow(command).flatMap((child) => [child, ...descendantsOf(child)])
}

export function shownBelow(command: Command): Command[] {
  return command.createHelp().visibleCommands(command)
}

function ancestryOf(command: Command): Command[] {
  return command.parent ? [...ancestryOf(command.parent), command] : [command]
}
