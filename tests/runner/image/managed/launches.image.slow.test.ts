import { once } from 'node:events'
import { readdir, readFile, writeFile } from 'node:fs/promises'
import { createServer } from 'node:net'
import { dirname, join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { openImage } from '../../../../runner/image/index.ts'
import { copyRunningImage, launchVm } from '../../../../runner/image/managed/index.ts'
import { freePort } from '../../../../runner/image/managed/launch-vm.ts'
import { systemClock } from '../../../../shared/support/clock.ts'
import { ON_REAL_PHARO, startImage } from '../../../support/pharo/driver.ts'
import { savedImage } from '../../../support/pharo/vm.ts'
import { answerIn, DEMO, isAlive, openPool, setAnswer } from './support.ts'

let base: Awaited<ReturnType<typeof savedImage>>
beforeAll(async () => {
  base = await savedImage({ packages: DEMO })
})
afterAll(() => base?.remove())

async function attachHuman() {
  const human = await startImage({ packages: DEMO })
  const image = openImage({ url: human.url, clock: systemClock, report: () => {} })
  onTestFinished(() => {
    image.close()
    return human.stop()
  })
  return { human, image }
}

test('a copy of a running image has its unsaved work, and leaves it as it was', async () => {
  const { pool, vm, dir } = await openPool()
  const { human, image } = await attachHuman()
  await human.compile('Answer', 'value\n\t^ 2')
  const saved = await readFile(human.path)

  const file = await copyRunningImage(image, join(dir, 'copy'))
  const copy = pool.manage({ name: 'copy', vm, file })
  await copy.start()
  expect(copy.image.status.value).toMatchObject({ state: 'running', path: file })
  expect(copy.image.status.value.packageProblem).toBeUndefined()
  expect(await answerIn(copy.image)).toBe(2)

  await setAnswer(copy.image, 3)
  expect(await answerIn(image)).toBe(2)
  expect(saved.equals(await readFile(human.path))).toBe(true)
  await human.compile('Answer', 'value\n\t^ 4')
  await human.save()
  await human.restart()
  expect(await human.source('Answer>>value')).toBe('value\n\t^ 4')
  await copy.restart()
  expect(await answerIn(copy.image)).toBe(3)
})

test.runIf(ON_REAL_PHARO)("a copy does not start the original's web servers", async () => {
  const { pool, vm, dir, manageCopy } = await openPool()
  const { human, image } = await attachHuman()
  for (const register of ['register', 'yourself']) {
    const server = `(ZnServer on: ${await freePort()}) bindingAddress: #[127 0 0 1]`
    await human.evaluate(`${server}; start; ${register}. nil`)
  }
  const file = await copyRunningImage(image, join(dir, 'copy'))
  const copy = pool.manage({ name: 'copy', vm, file })
  await copy.start()
  const running = 'ZnServer allSubInstances count: [ :each | each isRunning ]'
  expect((await copy.image.evaluate(running)).text).toBe('1')
  expect(await human.evaluate(running.replace('isRunning', 'isListening'))).toBe(3)

  await human.save()
  const saved = await manageCopy(human.path, 'saved')
  await expect(saved.start()).rejects.toThrow('a server of its own on a port that is taken')
})

test('a stopped image keeps its work and its port, unless that is taken', async () => {
  const managed = await (await openPool()).manageCopy(base.file, 'a')
  await Promise.all([managed.start(), managed.start()])
  const { url, pid } = managed.state.value
  await setAnswer(managed.image, 2)
  await managed.restart()
  expect(managed.state.value).toMatchObject({ phase: 'running', url })
  expect(isAlive(pid)).toBe(false)

  await managed.stop()
  expect(managed.state.value).toEqual({ phase: 'stopped' })
  await expect(answerIn(managed.image)).rejects.toThrow('The image stopped')
  const other = createServer().listen(Number(new URL(url).port), '127.0.0.1')
  onTestFinished(() => void other.close())
  await once(other, 'listening')
  await managed.start()
  expect(managed.state.value.url).not.toBe(url)
  expect(managed.image.status.value.url).toBe(managed.state.value.url)
  expect(await answerIn(managed.image)).toBe(2)
  expect(managed.recoveries).toEqual([])
  expect((await readdir(dirname(managed.file))).join()).not.toContain('last-save')
})

test('an image that quits comes back from its last save', async () => {
  const managed = await (await openPool()).manageCopy(base.file, 'a')
  await managed.start()
  await setAnswer(managed.image, 2)
  const quitting = managed.image.evaluate('Smalltalk snapshot: false andQuit: true')
  await expect(quitting).rejects.toThrow('The image stopped before it answered')
  await managed.start()
  expect(await answerIn(managed.image)).toBe(1)
  expect(managed.recoveries).toEqual([
    { cause: 'crash', message: 'The image a quit (its VM exited with code 0).' },
  ])
})

test('a launch that cannot work says why', async () => {
  const { vm, env, dir, manageCopy } = await openPool()
  const { file } = await manageCopy(base.file, 'a')
  const launch = (options) => expect(launchVm({ vm, file, env, ...options })).rejects
  await launch({ vm: join(dir, 'nowhere') }).toThrow(/The VM .*nowhere is missing/)
  await launch({ vm: file }).toThrow('is not a program')
  await launch({ vm: process.execPath }).toThrow(/bad option: --headless.*is a Pharo VM/s)
  await launch({ file: join(dir, 'Gone.image') }).toThrow('There is no image file at')

  const other = createServer().listen(0, '127.0.0.1')
  onTestFinished(() => void other.close())
  await once(other, 'listening')
  const { port } = other.address()
  await launch({ port }).toThrow(`Another program has taken port ${port}`)

  await writeFile(file, 'half an image')
  await launch({}).toThrow(/when it opened .*\.image\. It printed: "./s)
  await writeFile(`${file}.last-save`, '')
  await launch({}).toThrow(`To go back to the one before, rename ${file}.last-save`)
})
