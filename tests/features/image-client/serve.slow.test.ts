import { beforeAll, expect, test, vi } from 'vitest'
import { useStack } from '../undo/support.ts'

const world = useStack()
const pharo = () => world.image.standIn
const attached = () => vi.waitUntil(() => pharo().connection.token, { timeout: 20_000 })
const imports = () =>
  pharo()
    .calls.filter(({ route }) => route.includes('import'))
    .map(({ params }) => params.package_name)
    .filter((name) => !/-(Core|Browser)$/.test(name))

beforeAll(async () => {
  pharo().connection.isTaken = false
  await attached()
})

test('the runner says who called', async () => {
  const { connection } = pharo()
  expect(await connection.call('ping')).toMatchObject({
    value: { image: 'default', caller: { kind: 'user' } },
  })
  expect(await connection.call('ping', {}, 't1')).toMatchObject({
    value: { caller: { kind: 'agent', topic: 't1' } },
  })
})

test.each([
  ['constructor', {}, 'version'],
  ['ping', [1], 'invalid'],
])('the call %s with %j is refused', async (name, params, code) => {
  expect(await pharo().connection.call(name, params)).toMatchObject({ error: { code } })
})

test('a runner that stops detaches, and the next loads only what is missing or has changed', async () => {
  expect(imports()).toEqual(['PharoRelay-Client', 'PharoRelay-Scripting'])
  await world.stack.runner.stop()
  expect(pharo().connection.token).toBeUndefined()

  pharo().calls.length = 0
  pharo().connection.hasSpec = true
  pharo().memory.data.loaded.set('PharoRelay-Scripting', 'older')
  await world.stack.runner.start()
  await attached()
  expect(imports()).toEqual(['PharoRelay-Scripting', 'PharoRelay-UI'])
})
