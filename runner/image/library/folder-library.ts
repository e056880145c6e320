import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { parseTonel } from '../../../shared/smalltalk/tonel/index.ts'
import { readTextFile } from '../../system/files/text-file.ts'
import type { Library } from './library.ts'
import { packagesIn } from './source-folder.ts'

interface Listed {
  readonly packageName: string
  readonly className: string
  readonly isExtension: boolean
  readonly path: string
}

const TONEL_FILE = /^(.+)\.(class|trait|extension)\.st$/

/** Reads a folder of packages. Names are matched against its listing, and never made into paths. */
export async function folderLibrary(srcDir: string): Promise<Library> {
  const packages = packagesIn(srcDir)
  const listed = (await Promise.all(packages.map((name) => list(srcDir, name)))).flat()
  const classNames = (matches: (file: Listed) => boolean): string[] => [
    ...new Set(listed.filter(matches).map(({ className }) => className)),
  ]
  return {
    from: 'files',
    packages: async () => packages,
    classesOf: async (name) => classNames(({ packageName }) => packageName === name),
    classesLike: async (prefix) =>
      classNames(({ className }) => className.toLowerCase().startsWith(prefix.toLowerCase())),
    filesOf: (name) =>
      Promise.all(
        listed
          .filter(({ className }) => className === name)
          .sort((a, b) => Number(a.isExtension) - Number(b.isExtension))
          .map(async ({ path }) => parseTonel((await readTextFile(path)) ?? '', path)),
      ),
  }
}

async function list(srcDir: string, packageName: string): Promise<Listed[]> {
  const entries = await readdir(join(srcDir, packageName), { withFileTypes: true })
  return entries.flatMap((entry) => {
    const [, className, kind] = TONEL_FILE.exec(entry.name) ?? []
    if (!className || !entry.isFile()) return []
    const path = join(srcDir, packageName, entry.name)
    return [{ packageName, className, isExtension: kind === 'extension', path }]
  })
}
