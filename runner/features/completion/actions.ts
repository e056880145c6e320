import { setTimeout as pause } from 'node:timers/promises'
import type { Command } from 'commander'
import { listDevices } from '../../../shared/client/device/devices.ts'
import type { Context } from '../../cli/action.ts'
import { chooseRunner } from '../../cli/actions/topic.ts'
import { listAgents } from '../../cli/agent-list.ts'
import { withClient, withMembership } from '../../cli/connection.ts'
import { oneLine, shortId } from '../../cli/terminal/text.ts'
import { KEYS, SETTING_KEYS } from '../../settings/keys.ts'
import { extend, splitLine } from './bash.ts'
import { type CompletionCandidate, candidatesFor, type LookUp } from './candidates.ts'
import { FILES, SCRIPTS, type ShellName } from './scripts.ts'

/** Short, because the shell is frozen while it waits. */
const LOOKUP_TIMEOUT_MS = 2000

/** Keyed by the placeholder of an argument or a flag's value, such as `topic` in `<topic>`. */
const NAMES: Record<string, (context: Context) => Promise<CompletionCandidate[]>> = {
  topic: (context) =>
    withClient(context, async ({ topics }) => byName(topics.peek(), ({ title }) => title)),
  runner: (context) =>
    withClient(context, async ({ runners }) => byName(runners.peek(), ({ name }) => name)),
  image: (context) =>
    withClient(context, async (client) =>
      (chooseRunner(client, undefined).images ?? []).map(({ name, state }) => ({
        value: name,
        about: state,
      })),
    ),
  device: async (context) => byName(await withMembership(context, listDevices), ({ name }) => name),
  agent: async (context) =>
    (await listAgents(context, undefined)).map(({ name, label, installed }) => ({
      value: name,
      about: installed ? label : `${label}, not installed`,
    })),
  key: async () => KEYS.map((value) => ({ value, about: SETTING_KEYS[value].label })),
}

export async function printScript({ out }: Context, shell: ShellName): Promise<void> {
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
): Promise<CompletionCandidate[] | undefined> {
  const { words, quote } = splitLine(line)
  const word = words.at(-1) ?? ''
  return (await candidatesFor(program, words.slice(1, -1), word, lookUp))
    ?.filter(({ value }) => value.startsWith(word))
    .map(({ value }) => ({ value: extend(typed, value.slice(word.length), quote) }))
}

/** Empty if the lookup fails or is slow, since completion cannot show an error. */
function namesFor(placeholder: string, context: Context): Promise<CompletionCandidate[]> {
  const found = NAMES[placeholder]?.(context).catch(() => []) ?? []
  return Promise.race([found, pause(LOOKUP_TIMEOUT_MS, [], { ref: false })])
}

/** Offers the id instead of a name that is shared, cannot be typed, or looks like a flag. */
function byName<T extends { readonly id: string }>(
  all: readonly T[],
  nameOf: (each: T) => string,
): CompletionCandidate[] {
  const names = all.map(nameOf)
  return all.map((each) => {
    const name = nameOf(each)
    const isShared = names.indexOf(name) !== names.lastIndexOf(name)
    const isUsable = !isShared && name === oneLine(name) && !/^[-~]/.test(name)
    return isUsable ? { value: name } : { value: shortId(each.id), about: name }
  })
}
