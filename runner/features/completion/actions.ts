import type { Command } from 'commander'
import type { Context } from '../../cli/action.ts'
import { oneLine } from '../../cli/terminal/text.ts'
import { extend, splitLine } from './bash.ts'
import { type Candidate, candidatesFor, type LookUp } from './candidates.ts'
import { namesFor } from './names.ts'
import { FILES, SCRIPTS, type Shell } from './scripts.ts'

export async function printScript({ out }: Context, shell: Shell): Promise<void> {
  out.result({ shell, script: SCRIPTS[shell] }, SCRIPTS[shell])
  if (!process.stdout.isTTY) return
  out.note('\nThis is for your shell to load. `pharo-relay completion --help` says how.')
}

export async function printCandidates(
  { out }: Context,
  before: string[],
  { word, line }: { word: string; line?: string },
  command: Command,
): Promise<void> {
  const program = command.parent ?? command
  const lookUp: LookUp = (placeholder, { values }) =>
    namesFor(placeholder, { home: values.get('home'), out })
  const found = await (line === undefined
    ? candidatesFor(program, before, word, lookUp)
    : candidatesForBash(program, line, word, lookUp))
  const lines = found?.map(({ value, about = '' }) => `${oneLine(value)}\t${oneLine(about)}\n`)
  // A connection that is still being tried must not hold the shell.
  process.stdout.write(lines?.join('') ?? `${FILES}\n`, () => process.exit(0))
}

async function candidatesForBash(
  program: Command,
  line: string,
  typed: string,
  lookUp: LookUp,
): Promise<Candidate[] | undefined> {
  const { words, quote } = splitLine(line)
  const word = words.at(-1) ?? ''
  return (await candidatesFor(program, words.slice(1, -1), word, lookUp))
    ?.filter(({ value }) => value.startsWith(word))
    .map(({ value }) => ({ value: extend(typed, value.slice(word.length), quote) }))
}
