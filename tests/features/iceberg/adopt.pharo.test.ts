// Iceberg's own working copy and diff, on its in-memory repository, which needs no libgit2.
import { symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { adoptHead } from '../../../runner/features/iceberg/adopt.ts'
import { askerOf } from '../../../runner/image/ask.ts'
import { Interop } from '../../../runner/image/interop.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { textsOf } from '../../support/topics.ts'
import { classText, packageText } from '../sync/support.ts'
import { git, useStack } from '../undo/support.ts'

const world = useStack()
let count = 0

/** A git checkout that Iceberg knows through a link, with one package that is committed in both. */
async function project({ skip }) {
  const { image, stack } = world
  if (!(await image.hasClass('IceMemoryRepository'))) skip('This image has no Iceberg-Memory.')
  const [home, name] = [`Ice${++count}Shop`, `Ice${count}Cart`]
  const user = await world.open({ packages: [home] })
  const write = (body) =>
    user.write(`src/${home}/${name}.class.st`, classText(name, { a: body }, 'Object', home))
  user.write(`src/${home}/package.st`, packageText(home))
  write('^ 0')
  await user.sync('import')
  git(user.dir, 'init', '--quiet')
  git(user.dir, 'config', 'user.name', 'Test')
  git(user.dir, 'config', 'user.email', 'test@example.com')
  const commitFiles = () => {
    git(user.dir, 'add', '--all')
    git(user.dir, 'commit', '--quiet', '--message', 'Change')
  }
  commitFiles()
  const link = `${stack.dir}/link${count}`
  symlinkSync(user.dir, link)
  await image.evaluate(`| class repository |
    class := (IceMemoryRepository << #Ice${count}Repository) package: 'IceStandIns'; install.
    class compile: 'location ^ ''${link}'' asFileReference'.
    repository := class new.
    repository workingCopy addPackageNamed: '${home}'.
    repository commitWithMessage: 'First'.
    IceRepository registry add: repository.
    nil`)
  const inIceberg = (code) =>
    image.evaluate(`| repository copy old | repository := IceRepository registry last.
      copy := repository workingCopy. old := copy referenceCommit. ${code}`)
  return {
    ...{ ...user, home, name, write, commitFiles, inIceberg },
    /** Commits the image's code, and leaves the working copy behind, as a commit by git does. */
    detach: (before = '') =>
      inIceberg(`${before} copy forceCalculateDirtyPackages. repository commitWithMessage: 'Next'.
        copy referenceCommit: old; forceCalculateDirtyPackages. nil`),
    state: () => inIceberg('{ copy isDetached. copy isModified }'),
    notices: () => textsOf(user.topic, 'system').filter((text) => text.includes('Iceberg')),
  }
}

test('a commit from the app is adopted, and Iceberg can commit again', async (context) => {
  const { write, sync, detach, state, topic, notices, inIceberg, name } = await project(context)
  write('^ 1')
  await sync('import')
  await detach()
  expect(await state()).toEqual([true, true])
  await topic.control('gitCommit', { message: 'One' })
  await expect.poll(notices).toEqual([expect.stringContaining('Iceberg adopted commit')])
  expect(await state()).toEqual([false, false])
  await world.image.compile(name, 'b\n\t^ 2')
  const commit = "copy forceCalculateDirtyPackages. (repository commitWithMessage: 'Mine') comment"
  expect(await inIceberg(commit)).toBe('Mine')
})

test("an agent's commit that adds a package is adopted", async (context) => {
  const { detach, state, turn, notices, home, inIceberg } = await project(context)
  await world.image.load(`${home}Extra`, classText(`${home}Bag`, {}, 'Object', `${home}Extra`))
  await detach(`copy addPackageNamed: '${home}Extra'.`)
  await turn(() => {})
  await expect.poll(notices).toEqual([expect.stringContaining('Iceberg adopted commit')])
  expect(await state()).toEqual([false, false])
  expect(await inIceberg('copy packageNames size')).toBe(2)
})

test('an image that differs is left alone, and adopts after the import', async (context) => {
  const { write, commitFiles, detach, state, turn, notices, sync, home, name } =
    await project(context)
  await world.image.compile(name, 'a\n\t^ 1')
  await detach()
  await world.image.compile(name, 'a\n\t^ 0')
  write('^ 1')
  commitFiles()
  await turn(() => {})
  await expect.poll(notices).toEqual([expect.stringContaining(`image differs from it in ${home}.`)])
  expect((await state())[0]).toBe(true)
  await sync('import')
  await expect.poll(() => notices().at(-1)).toContain('Iceberg adopted commit')
  expect([notices().length, await state()]).toEqual([2, [false, false]])
})

test('uncommitted Smalltalk files keep a commit from being adopted', async (context) => {
  const { write, sync, detach, state, turn, notices } = await project(context)
  write('^ 1')
  await sync('import')
  await detach()
  await turn(() => {})
  await expect.poll(notices).toEqual([expect.stringContaining('files are not committed')])
  expect((await state())[0]).toBe(true)
})

test('a merge in the image is left alone, and a package that git lacks is named', async (context) => {
  const { detach, inIceberg, home, name } = await project(context)
  const ask = askerOf(new Interop(world.image.url, systemClock))
  const location = await inIceberg('repository location fullName')
  await world.image.compile(name, 'a\n\t^ 1')
  await detach()
  await inIceberg('copy setMergeStateBetweenCommits: { old. repository headCommit }. nil')
  expect(await adoptHead(ask, location)).toBeUndefined()
  await world.image.load(`${home}New`, classText(`${home}Box`, {}, 'Object', `${home}New`))
  await inIceberg(`copy referenceCommit: old first; addPackageNamed: '${home}New'. nil`)
  expect((await adoptHead(ask, location)).text).toContain(`differs from it in ${home}New.`)
})
