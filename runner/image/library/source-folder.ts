import { existsSync, readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'
import { readSmallFile } from '../../system/files/many.ts'
import { readTextFile } from '../../system/files/text-file.ts'
import { expandTilde } from '../../system/files/tilde.ts'
import { isInside, resolveLinks } from '../../topics/directories.ts'
import { FILETREE_SUFFIX, listFileTree } from './filetree-folder.ts'

/** `.project` is STON, and people also write it as JSON. Only this one key matters here. */
const KEY = /(?:src|source)[_ -]?dir(?:ectory)?\b(?=['"‘’“”]?\s*[:='"#\n])/gi
const ENTRY =
  /srcDirectory['"]?\s*:\s*(?:#?'((?:[^'\\\n]|\\.)*)'|"([^"\n]*)"|#([\p{L}\p{N}_./-]+))/uy
const STRING_OR_COMMENT = /('(?:[^'\\\n]|\\.)*'|"[^"\n]*")|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g
const EXAMPLE = "'srcDirectory' : 'src'"

/** A FileTree project often has no `.project`, and keeps its packages in one of these. */
const FILETREE_FOLDERS = ['repository', 'packages', 'source', 'filetree', 'mc', '.']

/** Where a project keeps its packages: `srcDirectory` of its `.project`, or the usual folder. */
export async function sourceDirOf(dir: string): Promise<string> {
  const path = join(dir, '.project')
  const project = await resolveLinks(dir)
  if (!isInside(project, await resolveLinks(path))) {
    const remedy = 'Replace the link with what it points to.'
    throw new Problem('forbidden', `${path} leads outside ${dir}. ${remedy}`)
  }
  const name = expandTilde((await readSrcDirectory(path)) ?? usualFolderIn(dir))
  const source = await resolveLinks(resolve(dir, name))
  if (isInside(project, source)) return source
  const remedy = `Set srcDirectory in ${path} to a folder inside it.`
  throw new Problem('forbidden', `The source folder ${source} is outside ${dir}. ${remedy}`)
}

/** The names of the packages, in either format. Links are not followed. */
export function packagesIn(srcDir: string): string[] {
  const folders = foldersIn(srcDir)
  const names = [...tonelPackagesIn(srcDir, folders), ...fileTreePackagesIn(srcDir, folders)]
  return [...new Set(names)].sort()
}

export function tonelPackagesIn(srcDir: string, folders = foldersIn(srcDir)): string[] {
  return folders.filter((name) => existsSync(join(srcDir, name, 'package.st')))
}

/** The name of a package's folder. One that has none yet gets the format of its neighbours. */
export function folderNameOf(srcDir: string, name: string): string {
  const asFileTree = name + FILETREE_SUFFIX
  if (existsSync(join(srcDir, name, 'package.st'))) return name
  if (existsSync(join(srcDir, asFileTree))) return asFileTree
  if (existsSync(join(srcDir, name)) || declaresTonel(srcDir)) return name
  const lead = fileTreePackagesIn(srcDir).length - tonelPackagesIn(srcDir).length
  return lead > 0 || (lead === 0 && existsSync(join(srcDir, '.filetree'))) ? asFileTree : name
}

/** What a conversion to Tonel has left behind does not count. */
function fileTreePackagesIn(srcDir: string, all = foldersIn(srcDir)): string[] {
  const folders = all.filter((name) => name.endsWith(FILETREE_SUFFIX))
  if (folders.length === 0 || declaresTonel(srcDir)) return []
  return folders.flatMap((folder) => {
    const [anyFile] = listFileTree(join(srcDir, folder))
    return anyFile ? folder.slice(0, -FILETREE_SUFFIX.length) : []
  })
}

function declaresTonel(srcDir: string): boolean {
  return readSmallFile(join(srcDir, '.properties'))?.includes('tonel') ?? false
}

function usualFolderIn(dir: string): string {
  if (existsSync(join(dir, 'src'))) return 'src'
  const present = FILETREE_FOLDERS.filter((name) => existsSync(join(dir, name)))
  return present.find((name) => fileTreePackagesIn(join(dir, name)).length > 0) ?? 'src'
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
