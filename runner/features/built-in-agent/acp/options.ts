// What a session lets its user choose: mode, model, effort and named agent.
import type { SessionConfigOption, SessionModeState } from '@agentclientprotocol/sdk/unstable'
import { Problem } from '../../../../shared/protocol/problem.ts'
import { excerpt } from '../../../../shared/support/text.ts'
import type { ModelInfo } from '../providers/types.ts'
import type { SessionChoices } from '../store/records.ts'

export interface AvailableChoices {
  readonly models: readonly ModelInfo[]
  readonly agents: readonly { readonly name: string }[]
}

type Select = Extract<SessionConfigOption, { type: 'select' }> & { options: Option[] }
type Option = { value: string; name: string; description?: string }

const DEFAULT: Option = { value: 'default', name: 'Default' }

const MODES = [
  { id: 'ask', name: 'Ask', description: 'Asks before each evaluation.' },
  { id: 'auto', name: 'Do not ask', description: 'Evaluates whatever the model writes.' },
]

export function modesOf({ mode }: SessionChoices): SessionModeState {
  return { currentModeId: mode, availableModes: MODES }
}

export function configOptionsOf(
  choices: SessionChoices,
  { models, agents }: AvailableChoices,
): Select[] {
  const efforts = models.find(({ id }) => id === choices.model)?.efforts ?? []
  const orDefault = (names: readonly string[]): Option[] =>
    names.length > 0 ? [DEFAULT, ...names.map((name) => ({ value: name, name }))] : []
  const modes = MODES.map(({ id, ...words }) => ({ value: id, ...words }))
  const modelOptions = models.map(({ id, name }) => ({ value: id, name }))
  return [
    select('mode', 'Mode', 'mode', choices.mode, modes),
    select('model', 'Model', 'model', choices.model, modelOptions),
    select('effort', 'Effort', 'thought_level', choices.effort, orDefault(efforts)),
    select('agent', 'Agent', '_agent', choices.agent, orDefault(agents.map(({ name }) => name))),
  ].filter(({ options }) => options.length > 0)
}

function select(
  id: keyof SessionChoices,
  name: string,
  category: string,
  current: string | undefined,
  offered: Option[],
): Select {
  // A choice that is no longer offered stays selected and fails when used. It is never replaced.
  const isGone = current !== undefined && !offered.some(({ value }) => value === current)
  const way = offered.length === 0 && id !== 'model' ? [DEFAULT] : offered
  const options = isGone ? [...way, { value: current, name: `${current} (unavailable)` }] : offered
  return { type: 'select', id, name, category, currentValue: current ?? DEFAULT.value, options }
}

/** The choices with one changed. Throws for what is not on offer. */
export function withChoice(
  choices: SessionChoices,
  menu: AvailableChoices,
  id: string,
  value: unknown,
): SessionChoices {
  const offered = configOptionsOf(choices, menu).find((option) => option.id === id)?.options ?? []
  const values = offered.map((option: Option) => option.value)
  const chosen = values.find((each) => each === value)
  if (chosen === undefined) {
    const cause = `There is no ${excerpt(id, 20)} "${excerpt(String(value), 60)}".`
    const remedy = values.length > 0 ? ` Choose one of ${excerpt(values.join(', '), 400)}.` : ''
    throw new Problem('invalid', cause + remedy)
  }
  if (id !== 'model') return { ...choices, [id]: chosen === DEFAULT.value ? undefined : chosen }
  const efforts = menu.models.find((model) => model.id === chosen)?.efforts
  return { ...choices, model: chosen, effort: efforts?.find((each) => each === choices.effort) }
}
