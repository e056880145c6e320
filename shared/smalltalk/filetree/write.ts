import { styleOf } from '../tonel/edit.ts'
import { canonicalMethod, canonicalProtocol, withLineFeeds } from '../tonel/method.ts'
import {
  type Definition,
  declarationOf,
  methodSource,
  parseTonel,
  protocolOf,
  type TonelFile,
} from '../tonel/parse.ts'
import { defaultPathOf } from './layout.ts'
import { editProperties, writeProperties } from './properties.ts'
import {
  byFolder,
  type ClassFolder,
  type FileTreeFiles,
  type MethodFile,
  readClassFolder,
} from './read.ts'

/**
 * The files, with each class folder in `changes` made to equal its Tonel text, or removed where it
 * has none. A file whose meaning stays the same keeps its text.
 */
export function writeFileTree(
  files: FileTreeFiles,
  changes: ReadonlyMap<string, string | undefined>,
  packageName: string,
): FileTreeFiles {
  const result = new Map(files)
  const folders = byFolder(files)
  const usual = [...files.values()].find((text) => /[\r\n]/.test(text)) ?? ''
  for (const [fileName, tonel] of changes) {
    const folder = fileName.replace(/\.st$/, '')
    const own = folders.get(folder) ?? new Map<string, string>()
    if (tonel === undefined) {
      for (const path of own.keys()) result.delete(path)
      continue
    }
    const old = readClassFolder(folder, own, packageName, packageName)
    const wanted = parseTonel(tonel, fileName, packageName)
    const edits = [...headerEdits(folder, own, old, wanted), ...methodEdits(folder, old, wanted)]
    for (const [path, text] of edits) {
      const before = own.get(path)
      if (text === undefined) result.delete(path)
      else if (before === undefined || text !== withLineFeeds(before)) {
        const { lineEnd } = styleOf({ text: before && /[\r\n]/.test(before) ? before : usual })
        result.set(path, text.replaceAll('\n', lineEnd))
      }
    }
  }
  return result
}

/** A path and its new text, with line feeds. Undefined removes the file. */
type Edit = readonly [string, string | undefined]

function* headerEdits(
  folder: string,
  files: FileTreeFiles,
  old: ClassFolder | undefined,
  wanted: TonelFile,
): Iterable<Edit> {
  const declaration = declarationOf(wanted)
  if (old) {
    const text = withLineFeeds(files.get(old.propertiesPath) ?? '')
    yield [old.propertiesPath, editProperties(text, old.declaration, declaration)]
  } else yield [`${folder}/properties.json`, writeProperties(declaration)]
  // Pharo cannot load a class that has no README.md, so an empty comment gets one too.
  if (wanted.kind !== 'Extension' && old?.declaration.comment.trim() !== wanted.comment.trim()) {
    yield [`${folder}/README.md`, wanted.comment]
  }
}

function* methodEdits(
  folder: string,
  old: ClassFolder | undefined,
  wanted: TonelFile,
): Iterable<Edit> {
  const present = new Map(old?.methods.map((method) => [method.key, method]))
  const staying = new Set(wanted.methods.map(({ key }) => key))
  const taken = new Set<string>()
  for (const { key, path } of present.values()) {
    if (staying.has(key)) taken.add(path.toLowerCase())
    else yield [path, undefined]
  }
  for (const method of wanted.methods) {
    const here = present.get(method.key)
    if (here) yield* methodEdit(here, method)
    else {
      const path = freePath(defaultPathOf(folder, method), taken)
      taken.add(path.toLowerCase())
      yield [path, `${protocolOf(method)}\n${methodSource(method)}`]
    }
  }
}

function methodEdit(old: MethodFile, method: Definition): Edit[] {
  const [protocol, source] = [protocolOf(method), methodSource(method)]
  const oldProtocol = protocolOf({ properties: { category: old.protocol } })
  const sameProtocol = canonicalProtocol(oldProtocol) === canonicalProtocol(protocol)
  const sameSource = canonicalMethod('', old.source) === canonicalMethod('', source)
  if (sameProtocol && sameSource) return []
  const lines = [sameProtocol ? old.protocol : protocol, sameSource ? old.source : source]
  return [[old.path, lines.join('\n')]]
}

/** Like Pharo, it numbers selectors that differ only in case, which some file systems ignore. */
function freePath(path: string, taken: ReadonlySet<string>): string {
  let free = path
  for (let number = 2; taken.has(free.toLowerCase()); number++) {
    free = path.replace(/\.st$/, `..${number}.st`)
  }
  return free
}
