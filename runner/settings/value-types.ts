import * as z from 'zod/mini'
import type { SettingType, SettingView } from '../../shared/features/settings/schema.ts'
import { amountOf, countOf, Flag, Line, Name, oneOf, Port, Word } from '../system/files/values.ts'

/** How a value is checked, and how a form asks for it. */
export interface ValueType<T> extends Pick<SettingView, 'unit' | 'choices'> {
  readonly type: SettingType
  readonly schema: z.ZodMiniType<T>
}

const COMMAND_RULE = 'must list a program and its arguments, like ["gemini", "--acp"]'
const Argv = z.array(Word, COMMAND_RULE).check(z.minLength(1, COMMAND_RULE))

const CodingAgent = z.object(
  {
    name: Name,
    command: Argv,
    env: z.optional(z.record(z.string(), Word, 'must be an object of names and values')),
    /** The id of the agent's own mode to start in. */
    mode: z.optional(Name),
    /** The id of the agent's own method to authenticate with, when it asks for a login. */
    auth: z.optional(Name),
    /** Continues a session in a terminal, with the session's id as one more argument. */
    terminal: z.optional(Argv),
  },
  'must be an object with a "name" and a "command"',
)
export type CodingAgent = z.infer<typeof CodingAgent>

const NamedAgent = z.object(
  { name: Name, instructions: z.string('must be text') },
  'must be an object with a "name" and "instructions"',
)
export type NamedAgent = z.infer<typeof NamedAgent>

function json<T>(schema: z.ZodMiniType<T>): ValueType<T> {
  return { type: 'json', schema }
}

function choice<Value extends string>(labels: Record<Value, string>): ValueType<Value> {
  const choices = Object.entries<string>(labels).map(([value, label]) => ({ value, label }))
  return { type: 'choice', choices, schema: oneOf(Object.keys(labels) as Value[]) }
}

export function integer(unit: string, least: number): ValueType<number> {
  return { type: 'number', unit, schema: countOf(unit, least) }
}

export const flag: ValueType<boolean> = { type: 'flag', schema: Flag }
export const line: ValueType<string> = { type: 'text', schema: Line }
export const seconds: ValueType<number> = {
  type: 'number',
  unit: 'seconds',
  schema: amountOf('seconds'),
}
export const port: ValueType<number> = { type: 'number', schema: Port }
export const optionKind = choice({
  allow_once: 'Allow once',
  allow_always: 'Allow always',
  reject_once: 'Reject once',
  reject_always: 'Reject always',
})
export const agentList = json(z.array(CodingAgent, 'must be a list of agents'))
export const namedAgents = json(z.array(NamedAgent, 'must be a list of named agents'))
export const percent: ValueType<number> = {
  type: 'number',
  unit: 'percent',
  schema: countOf('percent', 0).check(z.refine((value) => value <= 100, 'must be 100 at most')),
}
export const command = json<string[] | undefined>(Argv)
export const namedCommands = json(
  z.record(z.string(), Argv, 'must be an object of names and commands'),
)
