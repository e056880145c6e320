import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { readFileTree } from '../../../shared/smalltalk/filetree/index.ts'
import { parseTonel, type TonelFile } from '../../../shared/smalltalk/tonel/index.ts'
import { readTextFile } from '../../system/files/text-file.ts'
import { readClassFiles } from './filetree-folder.ts'
import type { Library } from './library.ts'
import { folderNameOf, packagesIn } from './source-folder.ts'

interface Listed {
  readonly packageName: string
  readonly className: string
  readonly isExtension: boolean
  read(): Promise<TonelFile[]>
}

const TONEL_FILE = /^(.+)\.(class|trait|extension)\.st$/
const CLASS_FOLDER = /^(.+)\.(class|trait|extension)$/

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
    async filesOf(name) {
      const own = listed
        .filter(({ className }) => className === name)
        .sort((a, b) => Number(a.isExtension) - Number(b.isExtension))
      return (await Promise.all(own.map(({ read }) => read()))).flat()
    },
  }
}

async function list(srcDir: string, packageName: string): Promise<Listed[]> {
  const folder = folderNameOf(srcDir, packageName)
  const [dir, isTonel] = [join(srcDir, folder), folder === packageName]
  const entries = await readdir(dir, { withFileTypes: true })
  return entries.flatMap((entry) => {
    const [, className, kind] = (isTonel ? TONEL_FILE : CLASS_FOLDER).exec(entry.name) ?? []
    if (!className || !(isTonel ? entry.isFile() : entry.isDirectory())) return []
    const path = join(dir, entry.name)
    const read = async (): Promise<TonelFile[]> => {
      if (isTonel) return [parseTonel((await readTextFile(path)) ?? '', path, packageName)]
      const { texts } = readFileTree(await readClassFiles(dir, entry.name), packageName, dir)
      return [...texts.values()].map((text) => parseTonel(text, path, packageName))
    }
    return [{ packageName, className, isExtension: kind === 'extension', read }]
  })
}
