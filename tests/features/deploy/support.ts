import { expect } from 'vitest'
import { revokeDevice } from '../../../shared/client/device/devices.ts'
import { newTopic, scratchStack } from '../../runner/cli/support.ts'
import { Cloudflare } from '../../support/cloudflare.ts'
import { scripted } from '../../support/scripted-agent.ts'
import type { Stack } from '../../support/stack.ts'

export const RELAY = 'https://pharo-relay.example.workers.dev'

export async function emptyHome() {
  const cloud = await Cloudflare.start()
  return { cloud, stack: await scratchStack({ env: cloud.env, relay: false }) }
}

/** A home that has been used with its local relay, which is now stopped. */
export async function usedHome() {
  const cloud = await Cloudflare.start()
  const codingAgents = [scripted]
  const stack = await scratchStack({ env: cloud.env, codingAgents })
  await newTopic(stack, 'Counter')
  await succeed(stack, 'send', 'Counter', 'before the move', '--wait')
  const transcript = await transcriptOf(stack)
  await stack.runner.stop()
  // A change of keys that the home has not heard of.
  const [browser, lost] = [await stack.client(), await stack.client()]
  await revokeDevice(browser.membership, lost.device.id)
  browser.close()
  await stack.relay.stop()
  return { cloud, stack, transcript }
}

export async function succeed(stack: Stack, ...args: string[]) {
  const result = await stack.cli(...args, '--json')
  expect(result.code, result.stderr).toBe(0)
  return result
}

export async function transcriptOf(stack: Stack) {
  return (await succeed(stack, 'log', 'Counter')).json
}
