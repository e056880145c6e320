import { Problem } from '../../protocol/problem.ts'
import { formatRef } from '../mentions.ts'
import { findSyntaxFault } from '../syntax.ts'
import type { Declaration, TonelKind } from '../tonel/declaration.ts'
import { readPattern, skipMethod, splitSource, withLineFeeds } from '../tonel/method.ts'
import type { Definition } from '../tonel/parse.ts'
import { lineAt, Scanner } from '../tonel/scanner.ts'
import { type MethodParts, writeHeader, writeMethod, writeNameOnly } from '../tonel/write.ts'
import { defaultPathOf, type FileTreePart, partOf } from './layout.ts'
import { readDeclaration } from './properties.ts'

/** Texts by their path from the package's folder, such as `Cart.class/instance/total.st`. */
export type FileTreeFiles = ReadonlyMap<string, string>

/** The file that a definition was read from, and the line on which its code starts. */
export interface Place {
  readonly path: string
  readonly line: number
}

export interface TonelView {
  /** A Tonel file for each class folder: `Cart.class.st` for `Cart.class`. */
  readonly texts: ReadonlyMap<string, string>
  /** By the definition's key. */
  readonly places: ReadonlyMap<string, Place>
}

export interface MethodFile extends MethodParts, Place {
  readonly key: string
}

export interface ClassFolder {
  readonly declaration: Declaration
  readonly propertiesPath: string
  readonly methods: readonly MethodFile[]
}

/** `dir` is the package's folder. It starts the path in a Problem about one of the files. */
export function readFileTree(files: FileTreeFiles, packageName: string, dir: string): TonelView {
  const texts = new Map<string, string>()
  const places = new Map<string, Place>()
  for (const [folder, own] of byFolder(files)) {
    const found = readClassFolder(folder, own, packageName, dir)
    if (!found) continue
    const { declaration, propertiesPath, methods } = found
    const { kind, name } = declaration
    const isExtension = kind === 'Extension'
    const header = isExtension ? writeNameOnly(kind, name) : writeHeader(declaration)
    texts.set(`${folder}.st`, `${[header, ...methods.map(writeMethod)].join('\n\n')}\n`)
    const headers = isExtension ? [] : [{ key: name, path: propertiesPath, line: 1 }]
    for (const { key, path, line } of [...headers, ...methods]) {
      const twin = places.get(key)
      if (twin) {
        const both = `in ${dir}/${path} and in ${twin.path}`
        throw new Problem('invalid', `${key} is defined twice, ${both}. Keep one.`)
      }
      places.set(key, { path, line })
    }
  }
  return { texts, places }
}

/** The line in a definition's own file, for an offset in its Tonel view. */
export function lineIn(place: Place, definition: Definition, offset: number): number {
  const { text, start, codeStart, selector } = definition
  if (selector === undefined || offset < codeStart) return 1
  return place.line + lineAt(text.slice(codeStart - start), offset - codeStart) - 1
}

export function byFolder(files: FileTreeFiles): Map<string, FileTreeFiles> {
  const folders = new Map<string, Map<string, string>>()
  for (const [path, text] of [...files].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const folder = partOf(path)?.folder
    if (folder) folders.set(folder, (folders.get(folder) ?? new Map()).set(path, text))
  }
  return folders
}

/** Undefined for a folder that has neither properties nor methods. */
export function readClassFolder(
  folder: string,
  files: FileTreeFiles,
  packageName: string,
  dir: string,
): ClassFolder | undefined {
  const pathsOf = (role: FileTreePart['role']): string[] =>
    [...files.keys()].filter((path) => partOf(path)?.role === role)
  const textOf = (path: string): string => withLineFeeds(files.get(path) ?? '')
  const [[propertiesPath], methodPaths] = [pathsOf('properties'), pathsOf('method')]
  if (!propertiesPath) {
    if (methodPaths.length === 0) return undefined
    const remedy = 'Add it, with the "name" of the class, or remove the folder.'
    throw new Problem('invalid', `${dir}/${folder} has no properties.json. ${remedy}`)
  }
  const header = { kind: kindOf(folder), comment: textOf(`${folder}/README.md`), packageName }
  const declaration = readDeclaration(textOf(propertiesPath), `${dir}/${propertiesPath}`, header)
  const methods = methodPaths.map((path) => readMethod(textOf(path), path, declaration.name, dir))
  return { declaration, propertiesPath, methods }
}

export function kindOf(folder: string): TonelKind {
  if (folder.endsWith('.class')) return 'Class'
  return folder.endsWith('.trait') ? 'Trait' : 'Extension'
}

/** The first line is the protocol, and the rest is the source. */
function readMethod(text: string, path: string, className: string, dir: string): MethodFile {
  const scanner: Scanner = new Scanner(text, `${dir}/${path}`)
  const [firstLine = ''] = text.split('\n', 1)
  const start = firstLine.length + 1
  const source = text.slice(start)
  const { folder = '', classSide = false } = partOf(path) ?? {}
  const isNamedFor = (selector?: string): boolean =>
    selector !== undefined && defaultPathOf(folder, { className, classSide, selector }) === path
  const pattern = readPattern(source)
  // Without its protocol, `total \n self sum` would pass for a method named `self`.
  if (!pattern || (!isNamedFor(pattern.selector) && isNamedFor(readPattern(firstLine)?.selector))) {
    scanner.fail('expected a protocol, such as accessing, and the selector on the next line', 0)
  }
  const key = formatRef({ className, classSide, selector: pattern.selector })
  if (!isBalanced(source)) {
    const fault = findSyntaxFault(source.slice(pattern.end))
    const cause = fault?.message ?? 'a bracket or a quote has no partner'
    scanner.fail(`in ${key}, ${cause}`, start + pattern.end + (fault?.offset ?? 0))
  }
  const line = lineAt(text, start + source.search(/\S/))
  return { className, classSide, protocol: firstLine.trim(), source, key, path, line }
}

/** Tonel ends a method at its closing bracket, so it can hold no source that upsets the count. */
function isBalanced(source: string): boolean {
  const scanner = new Scanner(`[${splitSource(source).body}\n]`, '')
  try {
    skipMethod(scanner, '', 0)
    return scanner.next === undefined
  } catch {
    return false
  }
}
