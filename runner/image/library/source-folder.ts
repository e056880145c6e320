import { existsSync, readdirSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'
import { expandTilde } from '../../system/files/tilde.ts'
import { isInside, resolveLinks } from '../../topics/directories.ts'
import { readSrcDirectory } from './project-file.ts'

const FILETREE_FOLDERS = ['.', 'repository', 'packages', 'source', 'filetree', 'mc']

/** Where a project keeps its packages: `srcDirectory` of its `.project`, or `src`. */
export async function sourceDirOf(dir: string): Promise<string> {
  const path = join(dir, '.project')
  const project = await resolveLinks(dir)
  if (!isInside(project, await resolveLinks(path))) {
    const remedy = 'Replace the link with what it points to.'
    throw new Problem('forbidden', `${path} leads outside ${dir}. ${remedy}`)
  }
  const name = expandTilde((await readSrcDirectory(path)) ?? 'src')
  const source = await resolveLinks(resolve(dir, name))
  if (isInside(project, source)) return source
  const remedy = `Set srcDirectory in ${path} to a folder inside it.`
  throw new Problem('forbidden', `The source folder ${source} is outside ${dir}. ${remedy}`)
}

/** The names of the folders that have a `package.st`. Links are not followed. */
export function packagesIn(srcDir: string): string[] {
  return foldersIn(srcDir).filter((name) => existsSync(join(srcDir, name, 'package.st')))
}

/**
 * Refuses a source folder in Pharo's older format, which would look empty and then gain a second
 * copy of its packages. With `missing`, it refuses a package that exists in that format alone.
 */
export function refuseFileTree(srcDir: string, missing?: string): void {
  const isTonel = packagesIn(srcDir).length > 0
  // A FileTree project often has no `.project`, and so has not said where its packages are.
  const project = dirname(srcDir)
  const usual = existsSync(srcDir) ? [] : FILETREE_FOLDERS.map((name) => join(project, name))
  for (const dir of [srcDir, ...usual]) {
    const found = foldersIn(dir).find(
      (name) => name.endsWith('.package') && (!isTonel || name === `${missing}.package`),
    )
    if (!found) continue
    const cause = `${join(dir, found)} is in the FileTree format, and only Tonel can be synced`
    throw new Problem('invalid', `${cause}. Convert the repository to Tonel in Iceberg.`)
  }
}

function foldersIn(dir: string): string[] {
  try {
    return readdirSync(dir, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => name)
      .sort()
  } catch {
    return []
  }
}
