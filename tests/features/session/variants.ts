import { scripted } from '../../support/scripted-agent.ts'

const select = (id: string, category: string, values: string[]) => ({
  id,
  name: id,
  category,
  type: 'select',
  currentValue: values[0],
  options: values.map((value) => ({ value, name: `The ${value}` })),
})

export const CONFIG_OPTIONS = {
  configOptions: [
    select('llm', 'model', ['small', 'large']),
    select('style', 'mode', ['ask', 'plan']),
    select('think', 'thought_level', ['low', 'high']),
  ],
}

export const OLDER_WAYS = {
  modes: {
    currentModeId: 'ask',
    availableModes: ['ask', 'plan'].map((id) => ({ id, name: `The ${id}` })),
  },
  models: {
    currentModelId: 'small',
    availableModels: ['small', 'large'].map((modelId) => ({ modelId, name: `The ${modelId}` })),
  },
}

/** The scripted agent under another name, with other offers, replies or commands. */
export function variant(name: string, { offer = {}, replies = {}, commands = [] as string[] }) {
  const env = {
    SCRIPTED_OFFER: JSON.stringify(offer),
    SCRIPTED_REPLIES: JSON.stringify(replies),
    SCRIPTED_COMMANDS: JSON.stringify(commands),
  }
  return { ...scripted, name, env }
}

export function greeting(agentCapabilities: object, name = 'scripted') {
  const agentInfo = { name, version: '1' }
  return { initialize: { result: { protocolVersion: 1, agentCapabilities, agentInfo } } }
}
