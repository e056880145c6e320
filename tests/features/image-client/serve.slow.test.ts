import { beforeAll, expect, test, vi } from 'vitest'
import { useStack } from '../undo/support.ts'

const world = useStack()
const pharo = () => world.image.standIn
const attached = () => vi.waitUntil(() => pharo().connection.token, { timeout: 20_000 })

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

test('a runner that stops detaches', async () => {
  await world.stack.runner.stop()
  expect(pharo().connection.token).toBeUndefined()
})
