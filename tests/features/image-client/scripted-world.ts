import { afterAll, beforeAll, vi } from 'vitest'
import { startModelServer } from '../../support/model-server.ts'
import { startImage } from '../../support/pharo/driver.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'

/** A Smalltalk string literal. */
export const quoted = (text: string) => `'${text.replaceAll("'", "''")}'`

/** One image, runner and paired device for a file. The agents and the model are scripted. */
export function useScriptedWorld() {
  const world = {
    image: undefined,
    stack: undefined,
    phone: undefined,
    model: undefined,
    connected,
  }

  async function connected() {
    const isConnected = `(Smalltalk at: #PharoRelayConnection ifAbsent: [ nil ])
      ifNil: [ false ] ifNotNil: [ :connection | connection current isConnected ]`
    await vi.waitUntil(() => world.image.evaluate(isConnected), { timeout: 60_000, interval: 200 })
  }

  beforeAll(async () => {
    const { model, baseUrl } = await startModelServer()
    world.model = model
    world.image = await startImage()
    const agent = { ...scripted, env: { SCRIPTED_FORKS: 'any' } }
    world.stack = await startStack({
      pharo: world.image,
      codingAgents: ['scripted', 'claude', 'codex'].map((name) => ({ ...agent, name })),
      settings: { smalltalkBaseUrl: baseUrl },
    })
    world.phone = await world.stack.client({ name: 'Phone' })
    await connected()
  })
  afterAll(async () => {
    await world.stack?.stop()
    await Promise.all([world.image?.stop(), world.model?.stop()])
  })
  return world
}
