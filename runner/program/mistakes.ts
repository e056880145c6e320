import { existsSync } from 'node:fs'
import type { Command } from 'commander'
import { defaultOf, descendantsOf, pathOf, positionAfter, shownBelow } from '../cli/position.ts'

const HOW_TO_STOP =
  'Ctrl-C stops `pharo-relay up`, and `pharo-relay service uninstall` the service.'

/** What other tools call our commands. */
const SYNONYMS = new Map([
  ['start', 'up'],
  ['init', 'up'],
  ['open', 'pair'],
  ['status', 'doctor'],
  ['topics', 'topic list'],
  ['list', 'topic list'],
  ['ls', 'topic list'],
  ['create', 'topic new'],
  ['approve', 'answer'],
  ['config', 'settings'],
  ['version', '--version'],
])

/** Refuses an unknown command when we have better advice than commander's spelling suggestions. */
export function refuseUnknownCommand(program: Command, words: readonly string[]): void {
  const { command, operands } = positionAfter(program, words)
  const [name] = operands
  if (name === undefined || command.commands.length === 0) return
  const [argument] = defaultOf(command).registeredArguments
  if (argument?.name() === 'file' && /^[a-z]+$/.test(name) && !existsSync(name)) {
    command.error(`error: '${name}' is neither a file nor a command. ${choicesIn(command)}`)
  }
  if (argument) return
  const advice = command === program ? adviceOn(name, program) : choicesIn(command)
  if (advice) command.error(`error: unknown command '${name}'. ${advice}`)
}

function adviceOn(name: string, program: Command): string | undefined {
  if (name === 'stop' || name === 'down') return HOW_TO_STOP
  const synonym = SYNONYMS.get(name)
  const meant = synonym
    ? [`${program.name()} ${synonym}`]
    : descendantsOf(program).flatMap((each) => (each.name() === name ? [pathOf(each)] : []))
  return meant.length > 0 ? `Did you mean \`${meant.join('` or `')}\`?` : undefined
}

function choicesIn(command: Command): string {
  const names = shownBelow(command).map((child) => child.name())
  return `\`${command.name()}\` has ${names.join(', ')}.`
}

/** Adds the remedy to those of commander's errors that lack it. */
export function withRemedy(error: string): string {
  const isSplit = /^error: too many arguments/.test(error)
  return isSplit ? `${error}Put text that has spaces in quotes.\n` : error
}
