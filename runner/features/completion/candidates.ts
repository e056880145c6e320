import type { Argument, Command, Option } from 'commander'
import {
  acceptedOptions,
  defaultOf,
  findOption,
  type Position,
  positionAfter,
  shownBelow,
} from '../../cli/position.ts'

export interface CompletionCandidate {
  readonly value: string
  readonly about?: string
}

/** The values for a placeholder, such as `topic` in `<topic>`. */
export type LookUp = (placeholder: string, position: Position) => Promise<CompletionCandidate[]>

const PATHS = ['file', 'dir']

/** All candidates at the cursor, not yet filtered by `word`. Undefined for a path. */
export async function candidatesFor(
  program: Command,
  before: readonly string[],
  word: string,
  lookUp: LookUp,
): Promise<CompletionCandidate[] | undefined> {
  const position = positionAfter(program, before)
  const { command, operands, awaiting, takesFlags } = position
  const valuesOf = async (
    input?: Argument | Option,
  ): Promise<CompletionCandidate[] | undefined> => {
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

function subcommandsOf(command: Command): CompletionCandidate[] {
  return shownBelow(command).map((child) => ({
    value: child.name(),
    about: child.summary() || child.description(),
  }))
}

function flagsOf(command: Command): CompletionCandidate[] {
  const flags = acceptedOptions(command).flatMap(({ long, description }) =>
    long ? [{ value: long, about: description }] : [],
  )
  return [...flags, { value: '--help', about: 'show help' }]
}
