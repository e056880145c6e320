import type { Argument, Command, Option } from 'commander'
import {
  defaultOf,
  findOption,
  optionsOf,
  type Position,
  positionAfter,
  shownBelow,
} from '../../cli/position.ts'

export interface Candidate {
  readonly value: string
  readonly about?: string
}

/** The values for a placeholder, such as `topic` in `<topic>`. */
export type LookUp = (placeholder: string, position: Position) => Promise<Candidate[]>

const PATHS = ['file', 'dir']

/** What may stand in place of `word`, not yet narrowed down to it. Undefined for a path. */
export async function candidatesFor(
  program: Command,
  before: readonly string[],
  word: string,
  lookUp: LookUp,
): Promise<Candidate[] | undefined> {
  const position = positionAfter(program, before)
  const { command, operands, awaiting, takesFlags } = position
  const valuesOf = async (input?: Argument | Option): Promise<Candidate[] | undefined> => {
    if (!input) return []
    if (input.argChoices) return input.argChoices.map((value) => ({ value }))
    const placeholder = 'flags' in input ? (/<(.*)>/.exec(input.flags)?.[1] ?? '') : input.name()
    return PATHS.includes(placeholder) ? undefined : lookUp(placeholder, position)
  }

  if (command.name() === 'help') return subcommandsOf(positionAfter(program, operands).command)
  if (awaiting) return valuesOf(awaiting)
  if (takesFlags && word.startsWith('-')) {
    const flag = /^(--[^=]+)=/.exec(word)?.[1]
    if (!flag) return flagsOf(command)
    const values = await valuesOf(findOption(command, flag))
    return values?.map(({ value, about }) => ({ value: `${flag}=${value}`, about }))
  }
  const subcommands = operands.length === 0 ? subcommandsOf(command) : []
  const argument = defaultOf(command).registeredArguments[operands.length]
  if (!argument && subcommands.length === 0) return flagsOf(command)
  const values = await valuesOf(argument)
  if (values) return [...subcommands, ...values]
  return subcommands.some(({ value }) => word && value.startsWith(word)) ? subcommands : undefined
}

function subcommandsOf(command: Command): Candidate[] {
  return shownBelow(command).map((child) => ({
    value: child.name(),
    about: child.summary() || child.description(),
  }))
}

function flagsOf(command: Command): Candidate[] {
  const flags = optionsOf(command).flatMap(({ long, description }) =>
    long ? [{ value: long, about: description }] : [],
  )
  return [...flags, { value: '--help', about: 'show help' }]
}
