import { mkdir, mkdtemp, readdir, realpath, rm, symlink, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Command } from 'commander'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { withPlaceOptions } from '../../../runner/cli/options.ts'
import { relocate } from '../../../runner/features/backup/relocation.ts'
import { readFiles } from '../../../runner/features/backup/runner-files.ts'
import { add, list, remove } from '../../../runner/features/images/actions.ts'
import { Images } from '../../../runner/image/images.ts'
import { ImageRegistry } from '../../../runner/image/registry.ts'
import { readImages, rememberedFolder, rememberImage } from '../../../runner/image/remembered.ts'
import { digest } from '../../../runner/system/files/digest.ts'
import { FakeClock } from '../../support/fake-clock.ts'
import { startPharo } from '../../support/pharo/index.ts'

let dir: string
let dataDir: string
beforeEach(async () => {
  dir = await realpath(await mkdtemp(join(tmpdir(), 'images-')))
  dataDir = join(dir, 'home', 'runner')
})
afterEach(() => rm(dir, { recursive: true, force: true }))

function cli() {
  const out = { json: true, paint: { dim: String }, result: vi.fn(), results: vi.fn(), note() {} }
  return { home: join(dir, 'home'), out }
}

async function file(name: string) {
  await writeFile(join(dir, name), '', { mode: 0o755 })
  return join(dir, name)
}

async function pharo() {
  const started = await startPharo()
  onTestFinished(() => started.stop())
  return started
}

async function openRegistry(options) {
  const [images, report] = [new Images(dataDir), vi.fn()]
  const registry = new ImageRegistry({
    dataDir,
    images,
    clock: new FakeClock(),
    report,
    ...options,
  })
  onTestFinished(() => registry.close())
  await registry.reload()
  return { images, registry, report }
}

test('with no runner, images are added, listed and removed', async () => {
  const [context, path, vm, { url }] = [
    cli(),
    await file('é a.image'),
    await file('vm'),
    await pharo(),
  ]
  await add(context, 'mine', { path, vm })
  await add(context, 'live', { url })
  await remove(context, 'live')
  await add(context, 'again', { url })
  await list(context, {})
  expect(context.out.results.mock.lastCall[0]).toEqual([
    { name: 'again', state: 'running', managed: false, url },
    { name: 'mine', state: 'stopped', managed: true, path },
  ])
  await expect(remove(context, 'live')).rejects.toThrow('remembers no image named "live"')
})

test('a removed image names its VM, and a download is added again without --vm', async () => {
  await mkdir(join(dir, 'pharo-vm'))
  const [context, path, vm] = [cli(), await file('Pharo.image'), await file('pharo-vm/pharo')]
  await rememberImage(dataDir, { name: 'default', path, vm })
  await remove(context, 'default')
  expect(context.out.result.mock.lastCall[1]).toContain(`its VM at ${vm}.`)
  await add(context, 'default', { path })
  expect((await readImages(dataDir)).images).toEqual([{ name: 'default', path, vm }])
})

test('`image add` names what is wrong, and then remembers nothing', async () => {
  const [path, vm] = [await file('a.image'), await file('vm')]
  await add(cli(), 'first', { path, vm })
  await symlink(path, join(dir, 'link.image'))
  const second = await file('b.image')
  vi.stubEnv('PATH', dir)
  onTestFinished(() => vi.unstubAllEnvs())
  for (const [name, options, message] of [
    ['../up', { path: second, vm }, 'up to 64 letters'],
    ['own:1', { path: second, vm }, 'up to 64 letters'],
    ['b', {}, 'Give --url'],
    ['b', { path: second }, 'No VM is known'],
    ['b', { path: vm, vm }, 'is no image file'],
    ['b', { path: join(dir, 'no.image'), vm }, 'Check --path'],
    ['b', { path: second, vm: dir }, 'Check --vm'],
    ['b', { path: join(dir, 'link.image'), vm }, 'image remove first'],
    ['first', { path: second, vm }, 'image remove first'],
  ]) {
    await expect(add(cli(), name, options)).rejects.toThrow(message)
  }
  expect((await readImages(dataDir)).images).toEqual([{ name: 'first', path, vm }])
})

test('a remembered default gives way only to a --pharo that was given', async () => {
  const [flag, kept] = await Promise.all([pharo(), pharo()])
  await rememberImage(dataDir, { name: 'default', url: kept.url })
  for (const [prefersRemembered, { url }] of [
    [true, kept],
    [false, flag],
  ]) {
    const { images } = await openRegistry({ pharoUrl: flag.url, prefersRemembered })
    expect(images.all.value.map(({ image }) => image.status.value.url)).toEqual([url])
  }

  // This command has no action, so it reaches no image.
  vi.stubEnv('PHARO_RELAY_PHARO', undefined)
  onTestFinished(() => vi.unstubAllEnvs())
  async function parsed(...args: string[]) {
    const command = withPlaceOptions(new Command().option('--home <dir>')).action(() => {})
    await command.parseAsync(['--home', join(dir, 'home'), ...args], { from: 'user' })
    return [command.opts().pharo, command.opts().isPharoGuessed]
  }
  expect(await parsed()).toEqual([kept.url, true])
  expect(await parsed('--pharo', flag.url)).toEqual([flag.url, undefined])
})

test('two names for one URL are one image, with one sync state', async () => {
  const { url } = await pharo()
  await rememberImage(dataDir, { name: 'twin', url })
  const { images, registry } = await openRegistry({ pharoUrl: url })
  expect(images.get('twin').image).toBe(images.get('default').image)
  expect(images.stateDirOf('twin')).toBe(dataDir)
  await remove(cli(), 'twin')
  await registry.reload()
  expect(images.find('twin')).toBeUndefined()
  expect(await images.get('default').image.refresh()).toMatchObject({ state: 'running' })
})

test.each([
  ['{"version": 1, "na', 'damaged'],
  ['{"version": 2}', 'newer pharo-relay'],
])('a file that reads %s is reported once, and takes no image away', async (text, message) => {
  await rememberImage(dataDir, { name: 'live', url: (await pharo()).url })
  const { images, registry, report } = await openRegistry({})
  await writeFile(join(rememberedFolder(dataDir), 'abc.json'), text)
  await Promise.all([registry.reload(), registry.reload()])
  expect(report.mock.calls).toEqual([[expect.stringContaining(message)]])
  expect(images.all.value.map(({ name }) => name)).toEqual(['default', 'live'])
})

test('a backup has the remembered images and no copies, and follows a moved root', async () => {
  const [from, to] = [join(dir, 'old'), join(dir, 'new')]
  const agreed = join(new Images(dataDir).stateDirOf('mine'), 'agreed')
  await rememberImage(dataDir, { name: 'mine', path: join(from, 'a.image'), vm: '/opt/pharo' })
  await writeFile(join(dataDir, 'record.json'), JSON.stringify({ srcDir: join(from, 'src') }))
  await mkdir(join(agreed, digest(join(from, 'src'))), { recursive: true })
  await mkdir(join(dataDir, 'own-images', 'topic'), { recursive: true })
  const tops = new Set()
  for await (const { path } of readFiles(dataDir)) tops.add(path.split('/')[0])
  expect([...tops].sort()).toEqual(['image-state', 'record.json', 'remembered-images'])

  await relocate(dataDir, from, to)
  expect((await readImages(dataDir)).images).toMatchObject([{ path: join(to, 'a.image') }])
  expect(await readdir(agreed)).toEqual([digest(join(to, 'src'))])
})
