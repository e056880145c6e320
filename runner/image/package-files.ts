import { readFileSync } from 'node:fs'
import { mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Problem } from '../../shared/protocol/problem.ts'
import { inSlices } from '../system/files/many.ts'
import type { PackageFiles } from './types.ts'

/** Our Smalltalk packages are beside this module's folder, both in runner/ and in dist/. */
const OUR_PACKAGES = fileURLToPath(new URL('../smalltalk', import.meta.url))

/** Removal is delayed, since it is slow and would hold up the comparison that follows. */
const REMOVE_AFTER_MS = 200

export const OUR_PREFIX = 'PharoRelay-'

export function ourPackage(part: string): Promise<PackageFiles> {
  return readPackage(OUR_PACKAGES, `${OUR_PREFIX}${part}`)
}

export async function withScratchFolder<T>(use: (dir: string) => Promise<T>): Promise<T> {
  const dir = await mkdtemp(join(tmpdir(), 'pharo-relay-'))
  // A failure is ignored, since the system clears its temporary folder.
  const remove = (): void => void rm(dir, { recursive: true, force: true }).catch(() => {})
  return use(dir).finally(() => setTimeout(remove, REMOVE_AFTER_MS))
}

export async function readPackage(parent: string, name: string): Promise<PackageFiles> {
  const files = new Map<string, string>()
  const dir = join(parent, name)
  for await (const file of inSlices((await readdir(dir)).sort())) {
    files.set(file, readFileSync(`${dir}${sep}${file}`, 'utf8'))
  }
  return files
}

export async function writePackage(
  parent: string,
  name: string,
  files: PackageFiles,
): Promise<void> {
  const dir = join(parent, plainName(name))
  await mkdir(dir)
  for (const [file, text] of files) await writeFile(join(dir, plainName(file)), text)
}

/** An export deletes the folder that has the package's name, so a name must never be a path. */
export function plainName(name: string): string {
  if (!/^\.{0,2}$|[/\\\0]/.test(name)) return name
  throw new Problem('invalid', `"${name}" cannot name a package or its file. Use no slashes.`)
}

export function otherDisk(cause: unknown): never {
  const remedy = `Run Pharo on this machine as this user, or share ${tmpdir()} with it.`
  throw new Problem('storage', `The image writes to a disk that is not here. ${remedy}`, { cause })
}
