import { beforeAll, expect, test } from 'vitest'
import { ourPackage } from '../../../runner/image/package-files.ts'
import { runTurn, textsOf } from '../../support/topics.ts'
import { useStack } from '../undo/support.ts'

const world = useStack()

beforeAll(async () => {
  await world.client.until(() => world.client.runners.value[0]?.image?.state === 'running')
  await world.image.load('PharoRelay-Tests', await ourPackage('Tests'))
})

/** Fails in a debugger window, picks "Ask agent", and returns the mention that devices get. */
async function askAbout(code: string) {
  const asked = () => world.client.runners.value[0].asked
  const before = asked()?.id
  await world.image.evaluate(`Smalltalk at: #Window put: (PharoRelayFakeWindow on: [ ${code} ]).
    PharoRelayDesktop current askAbout: (Smalltalk at: #Window). true`)
  await world.client.until(() => asked()?.id !== before)
  return asked().mention
}

test('a mention hands the very process to the topic, which mends it and goes on', async () => {
  const shop = await world.shop()
  await shop.type('a', '^ 6 / self b')
  const mention = await askAbout(`Smalltalk at: #Outcome put: ${shop.name} new a + 1`)
  await runTurn(shop.topic, `Why does ${mention} fail? See ${mention}.`)

  const [{ id, ...listed }, ...others] = shop.topic.head.value.debuggers
  expect(listed).toMatchObject({ origin: 'desktop', state: 'suspended', text: 'ZeroDivide' })
  expect(others).toEqual([])
  expect(textsOf(shop.topic, 'agent').join()).toContain(`suspended in debugger ${id}`)
  const { stack } = await world.client.query(shop.info.runner, 'debuggerState', {
    topic: shop.info.id,
    id,
  })
  const frame = stack.findIndex(({ selector }) => selector === 'a')
  await shop.topic.control('debugStep', { id, frame, action: 'mend', source: 'a\n\t^ 6' })
  const end = await shop.topic.control('debugStep', { id, action: 'resume' })
  expect(end).toMatchObject({ state: 'finished', failed: false })
  expect(await world.image.evaluate('Smalltalk at: #Outcome')).toBe(7)
})

test('the user and the agent are told when the window has closed meanwhile', async () => {
  const { topic } = await world.shop()
  const mention = await askAbout('1 / 0')
  await world.image.evaluate('(Smalltalk at: #Window) close. true')
  await runTurn(topic, `Look at ${mention}`)
  for (const kind of ['system', 'agent']) {
    expect(textsOf(topic, kind).join()).toContain(`${mention} was not handed over. Its window`)
  }
  expect(topic.head.value.debuggers ?? []).toEqual([])
})
