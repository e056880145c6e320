import { existsSync, readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'
import { expandTilde } from '../../system/files/tilde.ts'
import { isInside, resolveLinks } from '../../topics/directories.ts'
import { readSrcDirectory } from './project-file.ts'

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
  try {
    return readdirSync(srcDir, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && existsSync(join(srcDir, entry.name, 'package.st')))
      .map(({ name }) => name)
      .sort()
  } catch {
    return []
  }
}
