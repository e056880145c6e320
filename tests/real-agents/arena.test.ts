import { expect, onTestFinished, test } from 'vitest'
import { startRun } from '../../shared/features/orchestration/client.ts'
import { prepareRealAgents } from '../support/real-agents/index.ts'
import { startStack } from '../support/stack.ts'

test("two agents compete, and the judge's model gets both results under their titles", async () => {
  const { env, agents, stop } = await prepareRealAgents(['opencode', 'gemini'])
  onTestFinished(stop)
  const stack = await startStack({ env })
  onTestFinished(() => stack.stop())
  const { opencode, gemini } = agents
  gemini.model.reply(
    { text: 'Writing it.', tool: gemini.tools.write('Trie.st', 'arrays') },
    { text: 'A Trie of arrays.' },
  )
  opencode.model.reply({ text: 'A Trie of dictionaries.' }, { text: 'A wins.' })

  const run = await startRun(await stack.client(), {
    name: 'arena',
    agent: 'opencode',
    steps: [
      {
        para: [
          { title: 'A', prompt: 'Write a Trie' },
          { title: 'B', prompt: 'Write a Trie', agent: 'gemini' },
        ],
      },
      { title: 'Judge', prompt: 'Pick the best' },
    ],
  })

  expect(await run.result()).toBe('A wins.')
  const prompt = [
    'Pick the best\n\n=== Previous Topic Result ===',
    '=== A ===\nA Trie of dictionaries.\n',
    '=== B ===\nA Trie of arrays.',
  ].join('\n')
  expect(opencode.model.requests.at(-1)).toContain(JSON.stringify(prompt).slice(1, -1))
})
