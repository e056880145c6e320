import { readdir, readFile, stat, statfs, truncate } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { copySavedImage, type ManagedImage } from '../../../../runner/image/managed/index.ts'
import { FakeClock } from '../../../support/fake-clock.ts'
import { ON_REAL_PHARO } from '../../../support/pharo/driver.ts'
import { savedImage } from '../../../support/pharo/vm.ts'
import { answerIn, DEMO, isAlive, openPool, setAnswer } from './support.ts'

let base: Awaited<ReturnType<typeof savedImage>>
beforeAll(async () => {
  base = await savedImage({ packages: DEMO })
})
afterAll(() => base?.remove())

const phaseOf = (managed: ManagedImage) => () => managed.state.value.phase

/** Lets the images answer between steps, so that no deadline passes by accident. */
async function pass(clock: FakeClock, seconds: number, ...images: ManagedImage[]) {
  for (let second = 0; second < seconds; second++) {
    await clock.advance(1000)
    await Promise.all(images.map(({ image }) => image.refresh()))
  }
}

/** A sparse file that is larger than the disk's free space, and takes none of it. */
async function outgrowDisk(file: string) {
  const { bavail, bsize } = await statfs(file)
  await truncate(file, bavail * bsize * 2)
}

test('an image is saved and stopped once nobody has held or used it for the idle time', async () => {
  const clock = new FakeClock()
  const { manageCopy, settings } = await openPool({ clock })
  settings.idleMs = 4000
  const managed = await manageCopy(base.file, 'a')
  const release = managed.hold()
  await managed.start()
  const { pid } = managed.state.value
  await pass(clock, 5, managed)
  release()
  await pass(clock, 3, managed)
  await setAnswer(managed.image, 2)
  await pass(clock, 3, managed)
  await managed.save()
  expect(managed.state.value).toMatchObject({ phase: 'running', pid })

  await setAnswer(managed.image, 3)
  await pass(clock, 4, managed)
  await expect.poll(phaseOf(managed)).toBe('stopped')
  expect(isAlive(pid)).toBe(false)
  await managed.start()
  expect(await answerIn(managed.image)).toBe(3)
})

test('beyond the limit an image waits and says so, until another is idle', async () => {
  const clock = new FakeClock()
  const { manageCopy, pool, settings } = await openPool({ clock, maxRunning: 1 })
  const [a, b, c] = await Promise.all([...'abc'].map((name) => manageCopy(base.file, name)))
  const release = a.hold()
  await a.start()
  await setAnswer(a.image, 2)
  const [second, third] = [b.start(), c.start()]
  await pass(clock, 11, a)
  expect(b.state.value).toEqual({
    phase: 'waiting',
    message: expect.stringContaining('maxRunningImages lets 1 run at once, and these do: a.'),
  })
  await Promise.all([c.stop(), expect(third).rejects.toThrow('c was stopped as it started')])
  expect(c.state.value).toEqual({ phase: 'stopped' })

  release()
  await pass(clock, 10, a)
  await second
  expect([a, b].map(({ state }) => state.value.phase)).toEqual(['stopped', 'running'])

  const again = a.start()
  await expect.poll(phaseOf(a)).toBe('waiting')
  settings.maxRunning = 2
  pool.settingsChanged()
  await again
  expect(await answerIn(a.image)).toBe(2)
})

test('one throwaway may run above the limit, and is neither saved nor restarted', async () => {
  const { manageCopy } = await openPool({ maxRunning: 1 })
  const own = await manageCopy(base.file, 'own')
  const first = await manageCopy(base.file, 'first', { throwaway: true })
  const second = await manageCopy(base.file, 'second', { throwaway: true })
  own.hold()
  await own.start()
  await first.start()
  const waiting = second.start()
  await expect.poll(phaseOf(second)).toBe('waiting')

  process.kill(first.state.value.pid, 'SIGKILL')
  await waiting
  await expect(first.start()).rejects.toThrow('first quit (its VM was ended by SIGKILL)')
  await second.close({ save: true })
  expect((await readFile(second.file)).equals(await readFile(base.file))).toBe(true)
})

test('a frozen image is restarted, and whoever needs it waits for that', async () => {
  const clock = new FakeClock()
  const managed = await (await openPool({ clock })).manageCopy(base.file, 'a')
  await managed.start()
  const { pid } = managed.state.value
  process.kill(pid, 'SIGSTOP')
  const needed = managed.start()
  await clock.advance(59_000)
  expect(managed.state.value.pid).toBe(pid)
  while (managed.state.value.pid === pid) await clock.advance(1000)
  await needed
  expect(isAlive(pid)).toBe(false)
  expect(await answerIn(managed.image)).toBe(1)
  expect(managed.recoveries).toEqual([
    { cause: 'freeze', message: 'The image a gave no answer for 60 s.' },
  ])
})

test('an image that keeps crashing is left stopped until it is needed', async () => {
  const managed = await (await openPool({ clock: new FakeClock() })).manageCopy(base.file, 'a')
  await managed.start()
  for (let crashes = 0; crashes < 4; crashes++) {
    await expect.poll(() => managed.recoveries.length).toBe(crashes)
    process.kill(managed.state.value.pid, 'SIGKILL')
  }
  await expect.poll(phaseOf(managed)).toBe('failed')
  expect(managed.state.value.message).toContain('Look in PharoDebug.log')
  await managed.start()
  expect(managed.recoveries).toHaveLength(4)
})

test('closing ends a VM that is still starting', async () => {
  const managed = await (await openPool()).manageCopy(base.file, 'a')
  const starting = expect(managed.start()).rejects.toThrow('stopped as it started')
  await new Promise((resolve) =>
    managed.state.subscribe((s) => s.phase === 'starting' && resolve(0)),
  )
  await Promise.all([managed.close(), starting])
  expect(managed.state.value).toEqual({ phase: 'stopped' })
  await expect(managed.start()).rejects.toThrow('has been closed')
})

test('with too little disk nothing is copied, and an image that cannot save goes on', async () => {
  const { manageCopy, dir } = await openPool()
  const managed = await manageCopy(base.file, 'a')
  await managed.start()
  await setAnswer(managed.image, 2)
  const { size } = await stat(managed.file)
  await outgrowDisk(managed.file)
  const tooLittle = /has \d+ MiB free, and the image needs \d+ MiB/
  await expect(copySavedImage(managed.file, join(dir, 'b'))).rejects.toThrow(tooLittle)
  await expect(managed.copyInto(join(dir, 'b'))).rejects.toThrow(tooLittle)
  expect(await readdir(join(dir, 'b'))).toEqual([])
  await expect(managed.stop()).rejects.toThrow(tooLittle)
  expect(await answerIn(managed.image)).toBe(2)
  await truncate(managed.file, size)
})

// A real window would open on the developer's desktop.
test.skipIf(ON_REAL_PHARO)('an image with a window is never idle, and may be closed', async () => {
  const clock = new FakeClock()
  const { manageCopy, env, settings } = await openPool({ clock })
  settings.idleMs = 1000
  const managed = await manageCopy(base.file, 'a')
  await managed.start()
  await setAnswer(managed.image, 2)
  if (process.platform === 'linux') {
    await expect(managed.start({ window: true })).rejects.toThrow('no desktop')
    expect(managed.state.value).toMatchObject({ phase: 'running', window: false })
  }
  env.DISPLAY = ':none'
  await managed.start({ window: true })
  await pass(clock, 3, managed)
  await managed.start()
  expect(managed.state.value).toMatchObject({ phase: 'running', window: true })
  expect(await answerIn(managed.image)).toBe(2)

  await managed.image.evaluate('Smalltalk quitPrimitive').catch(() => {})
  await expect.poll(phaseOf(managed)).toBe('stopped')
})
