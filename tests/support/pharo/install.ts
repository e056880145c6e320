// Finds the Pharo that `npm run test:pharo` runs on, and gives it the interop server.
import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises'
import { machine, type } from 'node:os'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { type Env, minimalEnv } from '../processes.ts'
import { copyImage, freePort } from './real.ts'

const run = promisify(execFile)

/** The addresses and the VM's places are those of Pharo's own zeroconf scripts. */
const OFFICIAL_FILES = 'https://files.pharo.org/get-files'
const VM_IN_ARCHIVE = { Linux: 'pharo', Darwin: 'Pharo.app/Contents/MacOS/Pharo' }

const ENSURE_INTEROP_SERVER = `(Smalltalk globals includesKey: #SisServer) ifFalse: [
  Metacello new
    baseline: 'PharoSmalltalkInteropServer';
    repository: 'github://mumez/PharoSmalltalkInteropServer:v3.4.0/src';
    load: #('Core') ].
  (Smalltalk globals at: #SisServer) current stop. nil`

/** Unpacks an archive once. A download that breaks off leaves no `dir` behind. */
async function unpack(url: string, dir: string) {
  if (existsSync(dir)) return
  const partial = `${dir}.partial`
  await rm(partial, { recursive: true, force: true })
  await mkdir(partial, { recursive: true })
  const response = await fetch(url)
  if (!response.ok) throw new Error(`${url} answered ${response.status}. Check PHARO_VERSION.`)
  const archive = join(partial, 'archive.zip')
  await writeFile(archive, response.body)
  await run('unzip', ['-q', archive, '-d', partial])
  await rm(archive)
  await rename(partial, dir)
}

async function download(version: string, cache: string, files: string) {
  if (!/^\d\d$/.test(version)) throw new Error(`PHARO_VERSION is ${version}. Use 12 or 13.`)
  const vmPath = VM_IN_ARCHIVE[type()]
  if (!vmPath) throw new Error(`There is no download for ${type()}. Set PHARO_VM and PHARO_IMAGE.`)
  const [vmDir, imageDir] = ['vm', 'image'].map((part) => join(cache, version, part))
  await unpack(`${files}/${version}0/pharo-vm-${type()}-${machine()}-stable.zip`, vmDir)
  await unpack(`${files}/${version}0/pharoImage-${machine()}.zip`, imageDir)
  const image = (await readdir(imageDir)).find((name) => name.endsWith('.image'))
  return { vm: join(vmDir, vmPath), image: join(imageDir, image) }
}

/** The Pharo that the environment names or asks for, if any. Downloads are kept in `cache`. */
export async function findPharo(env: Env, cache: string, files = OFFICIAL_FILES) {
  const { PHARO_VM: vm, PHARO_IMAGE: image, PHARO_VERSION: version } = env
  if (!vm && !image) return version ? download(version, cache, files) : undefined
  if (!vm || !image) throw new Error('Set both PHARO_VM and PHARO_IMAGE, or neither.')
  if (!existsSync(image)) throw new Error(`PHARO_IMAGE is ${image}, which does not exist.`)
  // Images run in scratch folders. A bare name is left for PATH to find.
  return { vm: vm.includes('/') ? resolve(vm) : vm, image: resolve(image) }
}

/** Saves a copy of the image in `dir` that has the interop server, and gives its path. */
export async function withInteropServer({ vm, image }: { vm: string; image: string }, dir: string) {
  const copy = await copyImage(image, dir)
  const env = { ...minimalEnv(dir), PHARO_SIS_PORT: String(await freePort()) }
  await run(vm, ['--headless', copy, 'eval', '--save', ENSURE_INTEROP_SERVER], { cwd: dir, env })
  return copy
}
