import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { scripted } from '../support/scripted-agent.ts'
import { type StackOptions, startStack } from '../support/stack.ts'

/** A stack with the scripted agent, which ends with the test. */
export async function ownStack(options: StackOptions = {}) {
  const stack = await startStack({ codingAgents: [scripted], ...options })
  onTestFinished(() => stack.stop())
  return stack
}

export function filesUnder(dir: string) {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
}
