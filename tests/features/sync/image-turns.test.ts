import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ImageTurns } from '../../../runner/features/sync/image-turns.ts'

const PACKAGES = { a: ['Shop'], b: ['Shop', 'Bank'], c: ['Bank'], d: ['Zoo'] }
const claimOf = (folder) => ({ folder, packages: PACKAGES[folder], by: { kind: 'client', folder } })
const collide = (one, other) =>
  one !== other && PACKAGES[one].some((name) => PACKAGES[other].includes(name))

test('folders with the same package never hold the image together, and every wait ends', () => {
  const user = fc.record({ folder: fc.constantFrom(...Object.keys(PACKAGES)), quits: fc.boolean() })
  const property = fc.asyncProperty(fc.scheduler(), fc.array(user), async (scheduler, users) => {
    const turns = new ImageTurns()
    const pause = () => scheduler.schedule(Promise.resolve())
    const holders = new Set<{ folder: string }>()
    async function use({ folder, quits }) {
      await pause()
      const quit = new AbortController()
      if (quits) void pause().then(() => quit.abort('quit'))
      const holder = { folder }
      async function work() {
        expect([...holders].filter((other) => collide(folder, other.folder))).toEqual([])
        holders.add(holder)
        await pause()
        await turns.run(claimOf(folder), pause, { onWait: () => expect.unreachable() })
        holders.delete(holder)
      }
      const waiting = { signal: quit.signal, onWait: () => expect(folder).not.toBe('d') }
      await turns.run(claimOf(folder), work, waiting).catch((error) => expect(error).toBe('quit'))
    }
    await scheduler.waitFor(Promise.all(users.map(use)))
  })
  return fc.assert(property, { seed: 1, numRuns: 200 })
})
