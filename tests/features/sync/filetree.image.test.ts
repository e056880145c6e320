import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { Sync } from '../../../runner/features/sync/index.ts'
import { openImage } from '../../../runner/image/index.ts'
import { folderLibrary } from '../../../runner/image/library/folder-library.ts'
import { findSource } from '../../../runner/image/library/library.ts'
import { packagesIn, sourceDirOf } from '../../../runner/image/library/source-folder.ts'
import type { Image } from '../../../runner/image/types.ts'
import { FakeClock } from '../../support/fake-clock.ts'
import { cartFiles, changesBetween, readTree, writeTree } from '../../support/filetree.ts'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'
import { CLEAN } from './project.ts'
import { classText } from './support.ts'

let pharo: TestImage
let image: Image
let count = 0

beforeAll(async () => {
  pharo = await startImage()
  image = openImage({ url: pharo.url, clock: new FakeClock(), report: () => {} })
})

afterAll(() => {
  image?.close()
  return pharo?.stop()
})

/** A project with no `.project`, whose one package is not imported yet. */
async function project() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'filetree-')))
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }))
  const [home, name] = [`Shop${++count}`, `Cart${count}`]
  const folder = join(dir, 'repository', `${home}.package`)
  writeTree(folder, cartFiles(home, name))
  const srcDir = await sourceDirOf(dir)
  const sync = new Sync({ image, srcDir, dataDir: join(dir, 'data') })
  /** The files that an export changes, by their path from `top`. */
  async function exported(packages = [], top = folder) {
    const before = readTree(top)
    expect((await sync.apply('export', packages)).after.differences).toEqual([])
    return changesBetween(before, readTree(top))
  }
  return { dir, srcDir, folder, home, name, sync, exported, load: () => sync.apply('import', []) }
}

test('a package loads, and each edit in the image changes just its own files', async () => {
  const { home, name, load, exported } = await project()
  expect(await load()).toMatchObject(CLEAN)
  expect(Object.keys(await pharo.methods(home))).toHaveLength(4)
  expect(await exported()).toEqual({})

  await pharo.compile(name, 'total\n\t^ 7', { protocol: 'accessing' })
  expect(await exported()).toEqual({
    [`${name}.class/instance/total.st`]: 'accessing\ntotal\n\t^ 7',
  })

  await pharo.removeMethod(`Link>>as${name}`)
  await pharo.removeMethod(`${name} class>>with:`)
  expect(await exported()).toEqual({
    [`${name}.class/class/with..st`]: null,
    [`Link.extension/instance/as${name}.st`]: null,
    'Link.extension/properties.json': null,
  })

  await pharo.removeClass(name)
  expect(Object.values(await exported())).toEqual(Array(5).fill(null))
})

test('a new package is FileTree like its neighbours, and a renamed one moves', async () => {
  const { srcDir, home, load, exported } = await project()
  await load()
  await pharo.load('Kit', classText('Pot', { a: '^ 1' }, 'Object', 'Kit'))
  const files = ['.filetree', 'Pot.class/README.md', 'Pot.class/instance/a.st']
  const all = [...files, 'Pot.class/properties.json', 'properties.json']
  expect(Object.keys(await exported(['Kit'], srcDir)).sort()).toEqual(
    all.map((path) => `Kit.package/${path}`),
  )
  await pharo.renamePackage('Kit', 'Gear')
  await exported([], srcDir)
  expect(packagesIn(srcDir)).toEqual(['Gear', home])
  expect(Object.keys(readTree(srcDir)).filter((path) => path.startsWith('Kit'))).toEqual([])
})

test('a refused import names the real file and line, with a remedy for FileTree', async () => {
  const { folder, home, name, load } = await project()
  writeTree(folder, {
    [`${name}.class/instance/total.st`]: 'accessing\n\ntotal\n\tself a.\n\t^ 1 +',
    [`Link.extension/instance/as${name}.st`]: `converting\nas${name}\n\t^ 1`,
  })
  const { message } = await load().catch((error) => error)
  expect(message).toContain(`${home}.package/${name}.class/instance/total.st, line 5`)
  expect(message).toContain(`Link.extension/instance/as${name}.st, line 1`)
  expect(message).toContain(`Write *${home} on the first line`)
})

test('a linked class folder that leads outside pauses the sync', async () => {
  const { dir, folder, sync } = await project()
  writeTree(join(dir, 'outside'), { 'properties.json': '{ "name" : "Pan", "super" : "Object" }' })
  symlinkSync(join(dir, 'outside'), join(folder, 'Pan.class'))
  expect((await sync.status([])).paused).toContain('leads out of the source folder')
})

test('mentions find classes and methods in the files', async () => {
  const { srcDir, home, name } = await project()
  const library = await folderLibrary(srcDir)
  expect(await library.classesOf(home)).toEqual([name, 'Link'])
  const found = await findSource(library, { className: name, classSide: false, selector: 'total' })
  expect(found.tonel).toBe(`{ #category : 'accessing' }\n${name} >> total [\n\t^ 0\n]\n`)
})

test('what a conversion to Tonel or a checkout left behind is no package', async () => {
  const { srcDir, home } = await project()
  mkdirSync(join(srcDir, 'Old.package/Gone.class/instance'), { recursive: true })
  expect(packagesIn(srcDir)).toEqual([home])
  writeTree(srcDir, { '.properties': '{ #format : #tonel }' })
  expect(packagesIn(srcDir)).toEqual([])
})
