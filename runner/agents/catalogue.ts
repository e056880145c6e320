import { resolve, win32 } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import which from 'which'
import { Problem } from '../../shared/protocol/problem.ts'
import { excerpt } from '../../shared/support/text.ts'
import { readSettings, SETTINGS_FILE } from '../settings/index.ts'
import type { CodingAgent } from '../settings/keys.ts'
import { expandValues, expandWord } from '../system/files/tilde.ts'
import { namedSmalltalk } from './built-in.ts'
import { type AgentSpec, PRESETS } from './presets.ts'

/** The user's own agents, then the presets that those do not replace. */
export async function readCatalogue(root: string): Promise<AgentSpec[]> {
  const { codingAgents, smalltalkAgents } = await readSettings(root)
  const catalogue: AgentSpec[] = []
  for (const entry of codingAgents) {
    const spec = specOf(entry)
    // Two entries can stand for one preset, and neither may hide the other.
    const taken = catalogue.some(({ name }) => sameName(name, spec.name))
    catalogue.push(taken ? { ...spec, name: entry.name } : spec)
  }
  const presets = [...PRESETS, ...smalltalkAgents.map(namedSmalltalk)]
  const kept = presets.filter((preset) => !catalogue.some(({ name }) => name === preset.name))
  return [...catalogue, ...kept]
}

export function findAgent(catalogue: readonly AgentSpec[], wanted: string): AgentSpec {
  const found =
    catalogue.find(({ name }) => sameName(name, wanted)) ??
    catalogue.find((spec) => answersTo(spec, wanted))
  if (found) return found
  const names = catalogue.map(({ name }) => name).join(', ')
  throw new Problem(
    'notFound',
    `There is no agent "${excerpt(wanted, 60)}". Choose one of ${names}, or add it to "codingAgents" in ${SETTINGS_FILE}.`,
  )
}

/** The agent that has this command line, or else a preset that it runs with other flags. */
export function agentRunning(
  catalogue: readonly AgentSpec[],
  command: readonly string[],
): AgentSpec | undefined {
  const words = command.map(expandWord)
  const preset = PRESETS.find((each) => runs(command, each))
  return (
    catalogue.find((spec) => isDeepStrictEqual(spec.command, words)) ??
    catalogue.find(({ name }) => name === preset?.name)
  )
}

/** The agent's program, if it is installed. A relative path starts from the root. */
export async function locateProgram(spec: AgentSpec, root: string): Promise<string | undefined> {
  const program = expandWord(spec.command[0] ?? '')
  const target = /[/\\]/.test(program) ? resolve(root, program) : program
  const found = await which(target, { nothrow: true, path: spec.env?.PATH })
  return found ? resolve(found) : undefined
}

/**
 * An entry inherits the warning about unasked edits from the preset that it runs or is named after.
 */
function specOf(entry: CodingAgent): AgentSpec {
  const named = PRESETS.find((preset) => answersTo(preset, entry.name))
  const run = PRESETS.find((preset) => runs(entry.command, preset))
  const preset = run ?? named
  return {
    name: named?.name ?? entry.name,
    label: named?.label ?? entry.name,
    alias: named?.alias,
    command: entry.command.map(expandWord),
    env: { ...preset?.env, ...expandValues(entry.env ?? {}) },
    mode: entry.mode ?? preset?.mode,
    editsUnasked:
      preset?.editsUnasked ?? (preset && loosens(entry, preset) ? 'perhaps' : undefined),
    auth: entry.auth ? [{ id: entry.auth }] : preset ? preset.auth : 'sole',
    terminals: entry.terminal ? [entry.terminal.map(expandWord)] : preset?.terminals,
    savesAtFirstPrompt: run?.savesAtFirstPrompt,
    install: run?.install,
    download: run?.download,
    login: preset?.login,
  }
}

/** Whether an entry replaces the mode or the rules by which its preset makes the agent ask. */
function loosens({ mode, env = {} }: CodingAgent, preset: AgentSpec): boolean {
  const rules = Object.entries(preset.env ?? {})
  if (rules.some(([name, value]) => (env[name] ?? value) !== value)) return true
  return mode !== undefined && mode !== preset.mode && mode !== 'plan'
}

function runs(command: readonly string[], preset: AgentSpec): boolean {
  const [program, ...args] = preset.command
  // The Windows variant accepts both kinds of slash.
  const name = win32.basename(command[0] ?? '').replace(/\.(cmd|exe|bat)$/i, '')
  return name === program && args.every((arg) => command.includes(arg))
}

function answersTo({ name, label, alias }: AgentSpec, wanted: string): boolean {
  return [name, label, alias].some((known) => known !== undefined && sameName(known, wanted))
}

function sameName(one: string, other: string): boolean {
  const fold = (name: string): string => name.trim().normalize().toLowerCase()
  return fold(one) === fold(other)
}
