import { existsSync, readdirSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'
import { readTextFile } from '../../system/files/text-file.ts'
import { expandTilde } from '../../system/files/tilde.ts'
import { isInside, resolveLinks } from '../../topics/directories.ts'

/** `.project` is STON, and people also write it as JSON. Only this one key matters here. */
const KEY = /(?:src|source)[_ -]?dir(?:ectory)?\b(?=['"‘’“”]?\s*[:='"#\n])/gi
const ENTRY =
  /srcDirectory['"]?\s*:\s*(?:#?'((?:[^'\\\n]|\\.)*)'|"([^"\n]*)"|#([\p{L}\p{N}_./-]+))/uy
const STRING_OR_COMMENT = /('(?:[^'\\\n]|\\.)*'|"[^"\n]*")|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g
const EXAMPLE = "'srcDirectory' : 'src'"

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

/** Undefined where there is no such file, or it names no folder. A broken one is a Problem. */
async function readSrcDirectory(path: string): Promise<string | undefined> {
  const whole = await readTextFile(path)
  // Eclipse keeps XML under the same name.
  if (whole === undefined || /^\s*<[?\w]/.test(whole)) return undefined
  const text = whole.replace(STRING_OR_COMMENT, (all, string) => string ?? all.replace(/./g, ''))
  const fail = (offset: number, cause: string): never => {
    const line = text.slice(0, offset).split('\n').length
    throw new Problem('invalid', `${path}, line ${line}: ${cause}. Correct it and try again.`)
  }

  const [key, repeat] = text.matchAll(KEY)
  if (!key) {
    if (!text.includes('{')) fail(0, `expected { ${EXAMPLE} }`)
    return text.includes('}') ? undefined : fail(text.trimEnd().length, 'a closing } is missing')
  }
  if (repeat) fail(repeat.index, 'srcDirectory is given twice')
  ENTRY.lastIndex = key.index
  const [, single, double, symbol] = ENTRY.exec(text) ?? []
  const name = single ?? double ?? symbol ?? fail(key.index, `expected ${EXAMPLE}`)
  return withoutEscapes(name.trim())
}

/** Any other backslash is a separator from Windows. */
function withoutEscapes(name: string): string {
  return name.replace(/\\u([\da-f]{4})|\\(')|\\+\/?/gi, (_, code?: string, quote?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (quote ?? '/'),
  )
}
