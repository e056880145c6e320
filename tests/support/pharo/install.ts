// Finds the Pharo that `npm run test:pharo` runs on, and gives it the interop server.

import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { imagesIn, vmIn } from '../../../runner/image/setup/discovery.ts'
import { installInteropServer } from '../../../runner/image/setup/interop-server.ts'
import { downloadPharo } from '../../../runner/image/setup/official.ts'
import { type Env, minimalEnv } from '../processes.ts'
import { copyImage } from './real.ts'

const quietly = (env: Env) => ({ env, signal: new AbortController().signal, progress() {} })

/** Downloads a version once. A download that breaks off is not kept. */
async function download(version: string, cache: string, env: Env) {
  if (!/^\d\d$/.test(version)) throw new Error(`PHARO_VERSION is ${version}. Use 12 or 13.`)
  const dir = join(cache, `pharo-${version}`)
  if (!existsSync(dir)) {
    await rm(`${dir}.partial`, { recursive: true, force: true })
    await downloadPharo(version, `${dir}.partial`, quietly(env))
    await rename(`${dir}.partial`, dir)
  }
  return { vm: await vmIn(join(dir, 'pharo-vm')), image: (await imagesIn(dir))[0] }
}

/** The Pharo that the environment names or asks for, if any. Downloads are kept in `cache`. */
export async function findPharo(env: Env, cache: string) {
  const { PHARO_VM: vm, PHARO_IMAGE: image, PHARO_VERSION: version } = env
  if (!vm && !image) return version ? download(version, cache, env) : undefined
  if (!vm || !image) throw new Error('Set both PHARO_VM and PHARO_IMAGE, or neither.')
  if (!existsSync(image)) throw new Error(`PHARO_IMAGE is ${image}, which does not exist.`)
  // Images run in scratch folders. A bare name is left for PATH to find.
  return { vm: vm.includes('/') ? resolve(vm) : vm, image: resolve(image) }
}

/**
 * Saves a copy of the image in `dir` that has the interop server, and gives its path. Our package is
 * removed again, since tests start from an image that has never met a runner.
 */
export async function withInteropServer({ vm, image }: { vm: string; image: string }, dir: string) {
  const file = await copyImage(image, dir)
  await installInteropServer({ vm, file }, quietly({ ...process.env, HOME: dir }))
  await removePackages({ vm, file }, ['PharoRelay-Core'])
  return file
}

/** Saves an image without these packages. */
export async function removePackages({ vm, file }: { vm: string; file: string }, names: string[]) {
  const code = `SisServer current stop. #(${names.map((name) => `'${name}'`).join(' ')})
    do: [ :name | (Smalltalk packageOrganizer packageNamed: name) removeFromSystem ].
    Smalltalk globals at: #SisServer ifAbsent: [ SessionManager default unregisterClassNamed: #SisServer ]`
  const cwd = dirname(file)
  const env = { ...minimalEnv(cwd), PHARO_RELAY_PORT: '0', PHARO_SIS_PORT: '0' }
  await promisify(execFile)(vm, ['--headless', file, 'eval', '--save', code], { cwd, env })
}
