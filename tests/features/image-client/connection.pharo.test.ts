import { expect, test } from 'vitest'
import { useStack } from '../undo/support.ts'

const world = useStack()

test('a call reaches the runner', async () => {
  await expect
    .poll(() => world.image.evaluate('PharoRelayConnection current isConnected').catch(String), {
      timeout: 60_000,
    })
    .toBe(true)
  expect(
    await world.image.evaluate("PharoRelayConnection current call: 'ping' with: Dictionary new"),
  ).toMatchObject({ caller: { kind: 'user' } })
})
