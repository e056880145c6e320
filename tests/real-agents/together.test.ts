import { expect, onTestFinished, test } from 'vitest'
import { prepareRealAgents, RECIPES, type RealAgentName } from '../support/real-agents/index.ts'
import { startStack } from '../support/stack.ts'
import { newTopic, runTurn, textsOf } from '../support/topics.ts'

test('all the agents work in one runner at once, each with its own model', async () => {
  const names = Object.keys(RECIPES) as RealAgentName[]
  const { env, agents, stop } = await prepareRealAgents(names)
  onTestFinished(stop)
  const stack = await startStack({ env })
  onTestFinished(() => stack.stop())
  const client = await stack.client()

  const replies = names.map(async (name) => {
    const { topic } = await newTopic(client, name, { agent: name })
    agents[name].model.reply({ text: `I am ${name}.` })
    await runTurn(topic, 'Who are you?')
    return textsOf(topic, 'agent')
  })
  expect(await Promise.all(replies)).toEqual(names.map((name) => [`I am ${name}.`]))
})
