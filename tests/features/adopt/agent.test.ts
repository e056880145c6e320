import { expect, test } from 'vitest'
import { agentRunning } from '../../../runner/agents/catalogue.ts'
import { PRESETS } from '../../../runner/agents/presets.ts'

const own = { ...PRESETS[0], name: 'fast', command: ['claude-agent-acp', '--fast'] }

test.for([
  ['claude-agent-acp', 'claude'],
  ['claude-agent-acp --fast', 'fast'],
  ['/opt/bin/opencode acp --quiet', 'opencode'],
  ['opencode run', undefined],
  ['', undefined],
])('the command line "%s" stands for the agent %s', ([line, name]) => {
  expect(agentRunning([own, ...PRESETS], line.split(' '))?.name).toBe(name)
})
