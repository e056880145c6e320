import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { fileTreeFileAt, readAsTonel } from '../../../runner/features/mcp/smalltalk/filetree.ts'
import { lint } from '../../../runner/features/mcp/smalltalk/lint.ts'
import { redoTurn } from '../../../shared/features/undo/client.ts'
import { cartFiles, changesBetween, readTree, writeTree } from '../../support/filetree.ts'
import { useStack } from './support.ts'

const world = useStack()
let count = 0

/** A topic with a FileTree package that is the same on both sides. */
async function shop() {
  const [home, name] = [`Tree${++count}`, `Pot${count}`]
  const user = await world.open({ packages: [home] })
  const folder = join(user.dir, 'src', `${home}.package`)
  const start = cartFiles(home, name)
  writeTree(folder, start)
  await user.sync('import')
  return {
    ...{ ...user, home, name, folder },
    total: `${name}.class/instance/total.st`,
    edit: (files) => writeTree(folder, files),
    changes: () => changesBetween(start, readTree(folder)),
    redo: () => redoTurn(user.topic),
  }
}

test("an agent's work through the tools is undone and redone on both sides, byte for byte", async () => {
  const { home, name, folder, total, edit, changes, ...user } = await shop()
  const { answer } = await user.tools()
  const inImage = await world.image.methods(home)
  await user.turn(async () => {
    edit({
      [total]: 'accessing\ntotal\n\t^ 1',
      [`${name}.class/README.md`]: 'Better.',
      'Lid.class/README.md': '',
      'Lid.class/properties.json': `{ "name" : "Lid", "super" : "Object", "category" : "${home}" }`,
      'Lid.class/instance/fits.st': 'testing\nfits\n\t^ true',
      'Object.extension/properties.json': '{ "name" : "Object" }',
      'Object.extension/instance/isLid.st': `*${home}\nisLid\n\t^ false`,
    })
    rmSync(join(folder, 'Link.extension'), { recursive: true })
    const reply = await answer('pharo_import_package', { packageName: home, path: folder })
    expect(reply).toContain('added Lid>>fits')
  })
  const keys = ['Lid', 'Lid>>fits', `Link>>as${name}`, 'Object>>isLid', name, `${name}>>total`]
  expect(user.changed().slice(0, 6)).toEqual(keys)
  const done = changes()

  await user.undo()
  expect([changes(), await world.image.methods(home), await user.status()]).toEqual([
    {},
    inImage,
    [],
  ])
  await user.redo()
  expect([changes(), await user.status()]).toEqual([done, []])
})

test("the human's method in the turn's new extension stays, with the folder's properties", async () => {
  const { home, edit, changes, ...user } = await shop()
  const properties = { 'Object.extension/properties.json': '{ "name" : "Object" }' }
  await user.turn(async () => {
    edit({ ...properties, 'Object.extension/instance/isMine.st': `*${home}\nisMine\n\t^ 1` })
    await user.sync('import')
  })
  await world.image.compile('Object', 'isYours\n\t^ 2', { protocol: `*${home}` })
  await user.sync('export')
  await user.undo()
  const yours = { 'Object.extension/instance/isYours.st': `*${home}\nisYours\n\t^ 2` }
  expect([changes(), await user.status()]).toEqual([{ ...properties, ...yours }, []])
})

test('a turn that leaves a broken method is undone and redone', async () => {
  const { name, total, edit, changes, ...user } = await shop()
  await user.turn(async () => {
    edit({ [`${name}.class/instance/more.st`]: 'accessing\nmore\n\t^ 1' })
    await user.sync('import')
    edit({ [total]: 'accessing\ntotal\n\t^ [' })
  })
  const done = changes()
  await user.undo()
  expect([changes(), await user.status()]).toEqual([{}, []])
  await user.redo()
  expect(changes()).toEqual(done)
})

test('validation and lint read a FileTree file', async () => {
  const { name, folder, total, edit, tools } = await shop()
  const { answer } = await tools()
  const path = join(folder, total)
  const errors = async () => JSON.parse(await answer('pharo_validate_tonel', { path })).errors
  expect(await errors()).toEqual([])
  edit({ [total]: 'accessing\ntotal\n\tself a.\n\t^ 1 +' })
  rmSync(join(folder, `${name}.class/README.md`))
  expect(await errors()).toEqual([
    expect.stringContaining(`${path}, line 4: in ${name}>>total`),
    expect.stringContaining('README.md is missing'),
  ])
  edit({ [total]: `accessing\ntotal\n${'\tself a.\n'.repeat(60)}` })
  const { file } = await readAsTonel(fileTreeFileAt(path))
  expect(lint(file).map(({ definition }) => definition.selector)).toContain('total')
})
