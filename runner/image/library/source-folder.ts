import { readdir, stat } from 'node:fs/promises'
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
export async function packagesIn(srcDir: string): Promise<string[]> {
  const entries = await readdir(srcDir, { withFileTypes: true }).catch(() => [])
  const names = await Promise.all(
    entries
      .filter((entry) => entry.isDirectory())
      .map(({ name }) =>
        stat(join(srcDir, name, 'package.st')).then(
          () => [name],
          () => [],
        ),
      ),
  )
  return names.flat().sort()
}
