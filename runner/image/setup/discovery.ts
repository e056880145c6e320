// Finds the images on this machine, each with a VM that can run it.
import { readdir, readFile, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import which from 'which'
import { OLDEST_VERSION } from './version.ts'

/** Where Pharo's archives have the VM, on Linux, macOS and Windows. */
const VM_PATHS = ['pharo', 'Pharo.app/Contents/MacOS/Pharo', 'PharoConsole.exe']

export interface Pharo {
  readonly vm: string
  /** The `.image` file. */
  readonly file: string
}

export interface FoundImage extends Pharo {
  /** Such as 13. Undefined where no `pharo.version` lies beside the image. */
  readonly version: number | undefined
}

interface Places {
  /** The user's own home folder. */
  readonly home: string
  /** The value of PATH. */
  readonly path: string
}

/**
 * Pharo Launcher's images and those in `dirs`, the last saved first. Images that are too old, or
 * have no VM, are left out.
 */
export async function findImages(
  dirs: readonly string[],
  places = usersPlaces(),
): Promise<FoundImage[]> {
  const launched = await Promise.all(launcherDirs(places, 'images').map(entriesOf))
  const found = []
  for (const dir of new Set([...dirs, ...launched.flat()])) {
    const [files, version] = [await imagesIn(dir), await versionIn(dir)]
    if (files.length === 0 || (version ?? OLDEST_VERSION) < OLDEST_VERSION) continue
    const vm = await findVm(dir, places)
    if (!vm) continue
    for (const file of files) found.push({ vm, file, version, saved: await savedAt(file) })
  }
  return found.sort((a, b) => b.saved - a.saved).map(({ saved, ...image }) => image)
}

/**
 * The VM for the images in `dir`. Zeroconf's own comes before its `pharo` script, which can open no
 * window. Pharo Launcher keeps one for each version, in a folder such as `130-x64`.
 */
export async function findVm(dir: string, places = usersPlaces()): Promise<string | undefined> {
  // Glamorous Toolkit needs its own VM, which does not take Pharo's arguments.
  if (await isFile(join(dir, 'GlamorousToolkit.image'))) return undefined
  const version = await versionIn(dir)
  const launchers = version ? launcherDirs(places, 'vms', `${version}0-x64`) : []
  for (const folder of [join(dir, 'pharo-vm'), dir, ...launchers]) {
    const vm = await vmIn(folder)
    if (vm) return vm
  }
  return (await which('pharo', { path: places.path, nothrow: true })) ?? undefined
}

export async function vmIn(dir: string): Promise<string | undefined> {
  for (const path of VM_PATHS) if (await isFile(join(dir, path))) return join(dir, path)
  return undefined
}

/** macOS leaves a `._` file beside each file on some disks, which is no image. */
export async function imagesIn(dir: string): Promise<string[]> {
  const images = []
  for (const path of await entriesOf(dir)) {
    const isImage = path.endsWith('.image') && !basename(path).startsWith('._')
    if (isImage && (await isFile(path))) images.push(path)
  }
  return images
}

function usersPlaces(): Places {
  return { home: homedir(), path: process.env.PATH ?? '' }
}

/** Pharo Launcher keeps its files in the home folder on Linux, and in Documents elsewhere. */
function launcherDirs({ home }: Places, ...path: string[]): string[] {
  return [join(home, 'Pharo', ...path), join(home, 'Documents', 'Pharo', ...path)]
}

/** The file holds 130 for Pharo 13. */
async function versionIn(dir: string): Promise<number | undefined> {
  const text = await readFile(join(dir, 'pharo.version'), 'utf8').catch(() => '')
  return Math.floor(Number(text) / 10) || undefined
}

async function entriesOf(dir: string): Promise<string[]> {
  const names = await readdir(dir).catch(() => [])
  return names.sort().map((name) => join(dir, name))
}

async function isFile(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isFile() === true
}

async function savedAt(file: string): Promise<number> {
  return (await stat(file)).mtimeMs
}
