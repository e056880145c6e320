import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { readImages } from '../../../runner/image/remembered.ts'
import { hasScript, inTerminal } from '../../runner/cli/support.ts'
import {
  canUnpack,
  IMAGE_ARCHIVE,
  libraryArchives,
  pharoArchives,
  startDownloads,
  zip,
} from '../../support/pharo/downloads.ts'
import { startImage } from '../../support/pharo/driver.ts'
import { statusOf } from '../../support/pharo/status-of.ts'
import { savedImage, testVm } from '../../support/pharo/vm.ts'
import { type Stack, startStack } from '../../support/stack.ts'

let base: Awaited<ReturnType<typeof savedImage>>
let downloads: Awaited<ReturnType<typeof startDownloads>>
let stack: Stack
let launcher: { file: string; vm: string }

/** Lays out Pharo Launcher's folders in the stack's HOME, with one image. */
async function installLauncher() {
  const [images, vms] = ['images/Shop', 'vms/130-x64'].map((dir) => join(stack.dir, 'Pharo', dir))
  cpSync(dirname(base.file), images, { recursive: true })
  writeFileSync(join(images, 'pharo.version'), '130')
  mkdirSync(vms, { recursive: true })
  symlinkSync(await testVm(), join(vms, 'pharo'))
  return { file: join(images, basename(base.file)), vm: join(vms, 'pharo') }
}

describe.runIf(canUnpack && hasScript)('set-up', () => {
  beforeAll(async () => {
    base = await savedImage()
    downloads = await startDownloads({
      ...pharoArchives(await testVm(), base.file),
      ...libraryArchives(),
    })
    stack = await startStack({ env: downloads.env, relay: false })
    launcher = await installLauncher()
  })
  afterEach(() => downloads.instead.clear())
  afterAll(() => Promise.all([stack?.stop(), downloads?.stop(), base?.remove()]))

  const remembered = (home = stack.home) => readImages(join(home, 'runner'))
  const folders = () =>
    existsSync(join(stack.home, 'images')) ? readdirSync(join(stack.home, 'images')) : []

  async function answer(up, question: string, typed: string) {
    await up.printed(question)
    up.child.stdin.write(`${typed}\r`)
  }

  test.each([
    ['is missing', (response) => response.writeHead(404).end(), 'answered 404'],
    ['is a portal', (response) => response.end('<html>'), 'could not be unpacked'],
    ['has no image', (response) => response.end(zip({ 'a.txt': '' })), 'holds no image'],
    [
      'breaks off',
      (response) =>
        response.writeHead(200, { 'content-length': 9 }).write('PK', () => response.destroy()),
      'Check the network',
    ],
  ])('a download that %s leaves nothing', async (_, reply, message) => {
    downloads.instead.set(IMAGE_ARCHIVE, reply)
    expect(await stack.cli('image', 'new', 'fresh')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(message),
    })
    expect([folders(), (await remembered()).images]).toEqual([[], []])
  })

  test('a download shows its progress, and Ctrl-C leaves nothing', async () => {
    const half = Buffer.alloc(1024 * 1024)
    downloads.instead.set(IMAGE_ARCHIVE, (response) =>
      response.writeHead(200, { 'content-length': 2 * half.length }).write(half),
    )
    const command = stack.spawn(['image', 'new', 'fresh'], {}, inTerminal)
    await command.printed('Downloading the image of Pharo 13… 1.0 of 2.0 MiB')
    command.child.stdin.write('\u0003')
    expect([(await command.result()).code, folders()]).toEqual([130, []])
  })

  test('a VM that cannot run the image is named', async () => {
    const made = await stack.cli('image', 'new', 'x', '--from', launcher.file, '--vm', '/bin/true')
    expect(made).toMatchObject({ code: 1, stderr: expect.stringContaining('/bin/true exited') })
    expect(folders()).toEqual([])
  })

  test('`up` asks for a VM where an image runs, at the first start alone', async () => {
    const image = await startImage()
    const home = join(stack.dir, 'attached')
    const args = ['up', '--home', home, '--pharo', image.url, '--port', '0', '--no-open']
    try {
      writeFileSync(join(dirname(image.path), 'pharo.version'), '130')
      for (const isFirst of [true, false]) {
        const up = stack.spawn(args, {}, inTerminal)
        if (isFirst) await answer(up, `Use ${launcher.vm}? [Y/n]`, '')
        await up.printed('is up')
        up.child.stdin.write('\u0003')
        expect((await up.result()).code).toBe(0)
      }
      expect(await remembered(home)).toEqual({ images: [], vm: launcher.vm })
    } finally {
      await image.stop()
    }
  })

  test("`up` copies the Launcher's image, `image new` downloads one, and both start closed", async () => {
    const saved = readFileSync(launcher.file)
    const up = stack.spawn(['up', '--setup', '--port', '0', '--no-open'], {}, inTerminal)
    await up.printed(`1  ${launcher.file} (Pharo 13)`)
    await answer(up, 'Image [1]', '7')
    await answer(up, 'Type one of 1, d, n.', '1')
    await answer(up, '[Y/n]', 'Yes')
    await up.printed('is up')
    expect(saved.equals(readFileSync(launcher.file))).toBe(true)

    const made = await stack.cli('image', 'new', 'fresh', '--json')
    const path = join(stack.home, 'images/fresh', basename(base.file))
    expect(made.json).toEqual([{ name: 'fresh', state: 'stopped', managed: true, path }])
    expect((await stack.cli('image', 'new', 'fresh')).stderr).toContain('named fresh already')

    for (const name of [basename(base.file, '.image'), 'fresh']) {
      const [{ state, url }] = (await stack.cli('image', 'start', name, '--json')).json
      expect([state, await statusOf(`${url}/list-packages`, { origin: 'null' })]).toEqual([
        'running',
        403,
      ])
    }
    up.child.stdin.write('\u0003')
    expect((await up.result()).code).toBe(0)
  })

  test('at a first start with no image, the chosen one becomes `default`, in place if asked', async () => {
    const home = join(stack.dir, 'first')
    const root = fileURLToPath(new URL('../../..', import.meta.url))
    const [tsx, script] = [
      'node_modules/tsx/dist/loader.mjs',
      'tests/features/setup/first-start.ts',
    ]
    const program = [process.execPath, '--import', join(root, tsx), join(root, script)]
    const up = stack.spawn([], { PHARO_RELAY_HOME: home }, () => inTerminal(program))
    await answer(up, 'Image [1]', '')
    await answer(up, '[Y/n]', 'n')
    expect((await up.result()).code).toBe(0)
    const { file: path, vm } = launcher
    expect((await remembered(home)).images).toEqual([{ name: 'default', path, vm }])
  })
})
