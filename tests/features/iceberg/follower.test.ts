// What the runner asks and tells, with real git. adopt.pharo.test.ts has the image's side.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Follower } from '../../../runner/features/iceberg/follower.ts'
import { git } from '../undo/support.ts'

function checkout() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "-it's $(here)")))
  git(root, 'init', '--quiet')
  const write = (path: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), '')
  }
  write('src/Shop/package.st')
  git(root, 'add', '--all')
  git(root, 'commit', '--quiet', '--message', 'First')
  const image = {
    locations: [join(root, 'gone'), root],
    answer: (_request) => null,
    ask: async (_, request) =>
      request.op === 'icebergLocations' ? image.locations : image.answer(request),
    onChange: () => () => {},
  }
  const follower = new Follower(image, root)
  onTestFinished(() => rmSync(root, { recursive: true }))
  const told: string[] = []
  const check = () => follower.check((level, text) => told.push(`${level}: ${text}`))
  return { image, write, told, check }
}

test.each([
  ['notes.md', true],
  ['script.st', true],
  ['src/Shop/Cart.class.st', false],
  ['src/Shop.package/Cart.class/properties.json', false],
])('with %s uncommitted, the files agree: %s', async (path, agree) => {
  const { image, write, told, check } = checkout()
  image.answer = ({ filesAgree }) => ({ commit: 'abcdef012', adopted: filesAgree, differing: [] })
  write(path)
  await check()
  const text = agree ? /^info: Iceberg adopted commit abcdef0 / : /^warning: .*not committed/
  expect(told).toEqual([expect.stringMatching(text)])
})

test('a warning is given once for each commit', async () => {
  const { image, told, check } = checkout()
  for (const commit of ['aaaaaaa', 'bbbbbbb']) {
    image.answer = () => ({ commit, adopted: false, differing: ['Shop'] })
    await Promise.all([check(), check()])
  }
  expect(told).toEqual([expect.stringMatching(/aaaaaaa.*Shop/), expect.stringMatching(/bbbbbbb/)])
})

test('a failure in Iceberg is told, unless it does not have the repository', async () => {
  const { image, told, check } = checkout()
  image.answer = () => Promise.reject(new Error('IceGenericError'))
  const [gone, root] = image.locations
  image.locations = [gone]
  await check()
  expect(told).toEqual([])
  image.locations = [root]
  await check()
  expect(told).toEqual([expect.stringMatching(/^warning: .*IceGenericError.*Adopt commit/)])
})
