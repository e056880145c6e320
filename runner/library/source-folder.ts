import { readdir, stat } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { Problem } from '../../shared/protocol/problem.ts'
import { readTextFile } from '../files/text-file.ts'
import { isInside, resolveLinks } from '../topics/directories.ts'

/** `.project` is STON, and people also write it as JSON. Only this one key matters here. */
const SRC_DIRECTORY =
  /^(?:(?!\/\/).)*?srcDirectory['"]?\s*:\s*(?:#?'([^'\n]*)'|"([^"\n]*)"|#([\w./-]+))/m
const COMMENTS = /\/\*.*?\*\//gs

/** Where a project keeps its packages: `srcDirectory` of its `.project`, or `src`. */
export async function sourceDirOf(dir: string): Promise<string> {
  const path = join(dir, '.project')
  const name = srcDirectoryIn(((await readTextFile(path)) ?? '').replace(COMMENTS, blankOut), path)
  const [project, source] = await Promise.all([resolveLinks(dir), resolveLinks(resolve(dir, name))])
  if (isInside(project, source)) return source
  const remedy = `Set srcDirectory in ${path} to a folder inside it.`
  throw new Problem('forbidden', `The source folder ${source} is outside ${dir}. ${remedy}`)
}

function srcDirectoryIn(text: string, path: string): string {
  const [, single, double, symbol] = SRC_DIRECTORY.exec(text) ?? []
  const name = single ?? double ?? symbol
  if (name !== undefined) return name.trim().replace(/\\+\/?/g, '/')
  const line = text.split('\n').findIndex((each) => /^(?:(?!\/\/).)*srcDirectory/i.test(each)) + 1
  if (line === 0) return 'src'
  const example = "'srcDirectory' : 'src'"
  throw new Problem(
    'invalid',
    `${path}, line ${line}: expected ${example}. Correct it and try again.`,
  )
}

function blankOut(comment: string): string {
  return comment.replace(/[^\n]/g, '')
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
