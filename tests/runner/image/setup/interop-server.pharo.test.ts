import { readFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { launchVm } from '../../../../runner/image/managed/index.ts'
import { installInteropServer, LIBRARIES } from '../../../../runner/image/setup/interop-server.ts'
import { libraryArchives, startDownloads } from '../../../support/pharo/downloads.ts'
import { startImage } from '../../../support/pharo/driver.ts'
import { removePackages } from '../../../support/pharo/install.ts'
import { statusOf } from '../../../support/pharo/status-of.ts'
import { minimalEnv } from '../../../support/processes.ts'

const PACKAGES = LIBRARIES.flatMap(({ packages }) => packages)

test('an image gets only what it lacks, and is then closed however it is started', async () => {
  const image = await startImage()
  onTestFinished(() => image.stop())
  const files = {}
  for (const name of await image.packages()) {
    if (PACKAGES.includes(name)) files[name] = await image.files(name)
  }
  await image.quit()
  const archives = libraryArchives(
    (name) => files[name] ?? { 'package.st': `Package { #name : '${name}' }` },
  )
  const downloads = await startDownloads(archives)
  onTestFinished(() => void downloads.stop())
  const pharo = { vm: process.env.PHARO_VM, file: image.path }
  const env = { ...minimalEnv(dirname(image.path)), ...downloads.env }
  const install = () =>
    installInteropServer(pharo, { env, signal: new AbortController().signal, progress() {} })

  await install()
  expect(downloads.asked).toEqual([])
  await removePackages(pharo, ['PharoRelay-Core', 'Sis-Core', 'Teapot-Core'])
  await expect(launchVm({ ...pharo, env })).rejects.toThrow(
    'has no interop server. Give a copy one',
  )

  const [, teapot, server] = Object.keys(archives)
  const broken = libraryArchives(() => ({ 'Foo.class.st': 'Class {' }))[server]
  downloads.instead.set(server, (response) => response.end(broken))
  const before = await readFile(image.path)
  await expect(install()).rejects.toThrow(/was not loaded .* exited with code 1/)
  expect(before.equals(await readFile(image.path))).toBe(true)

  downloads.instead.clear()
  await install()
  expect(new Set(downloads.asked)).toEqual(new Set([teapot, server]))
  await image.restart()
  expect(await statusOf(`${image.url}/list-packages`, { origin: 'null' })).toBe(403)
  expect(await image.evaluate("PharoRelayAccess instVarNamed: 'loopbackOnly'")).toBe(true)
})
