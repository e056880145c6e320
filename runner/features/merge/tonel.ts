// Merges a Tonel file by definition. The topic's file is edited, so its layout stays.
import { Problem } from '../../../shared/protocol/problem.ts'
import {
  canonicalOf,
  type Definition,
  declarationOf,
  definesClass,
  parseTonel,
  putHeader,
  putMethods,
  removeMethods,
  type TonelFile,
  writeHeader,
} from '../../../shared/smalltalk/tonel/index.ts'
import { mergeDeclarations } from './declaration.ts'
import { allKeys, type Decide, mapVersions, settle, type Versions } from './three-way.ts'

/** The keys that a declaration or a method's protocol is read from. */
const KNOWN_KEYS = new Set([
  ...['name', 'superclass', 'type', 'traits', 'classTraits', 'category', 'package', 'tag'],
  ...['instVars', 'classVars', 'classInstVars', 'pools'],
])

/**
 * The merged file, which has no `text` if it is to be removed. Undefined if the versions cannot be
 * merged by definition without losing something.
 */
export function mergeTonel(
  texts: Versions<string | undefined>,
  packageName: string,
  decide: Decide,
): { text: string | undefined } | undefined {
  const parse = (text: string): TonelFile => parseTonel(text, '', packageName)
  const files = readVersions(texts, parse)
  const sample = files?.topic ?? files?.base
  if (!files || !sample) return undefined
  const isAlike = Object.values(files).every(
    (file) => !file || (file.kind === sample.kind && file.name === sample.name),
  )
  if (!isAlike || settle(mapVersions(files, outsideDefinitions)) !== 'topic') return undefined

  if (sample.kind !== 'Extension' && !(files.topic && files.base)) {
    const side = settle(mapVersions(files, canonicalFile)) ?? decide(sample.name, texts)
    return { text: texts[side] }
  }
  // An extension's file comes and goes with its methods, so a missing one counts as empty.
  const empty = removeMethods(
    sample,
    sample.methods.map(({ key }) => key),
  )
  const merged = files.topic ?? parse(empty)
  const header = definesClass(sample) ? mergeHeader(files, decide) : undefined
  const { taken, removed } = mergeMethods(files, decide)
  const withHeader = header ? parse(putHeader(merged, header)) : merged
  const result = parse(putMethods(parse(removeMethods(withHeader, removed)), taken))
  const isEmpty = result.kind === 'Extension' && result.methods.length === 0
  return { text: isEmpty ? undefined : result.text }
}

type Files = Versions<TonelFile | undefined>

function readVersions(
  texts: Versions<string | undefined>,
  parse: (text: string) => TonelFile,
): Files | undefined {
  try {
    return mapVersions(texts, (text) => (text === undefined ? undefined : parse(text)))
  } catch (error) {
    if (error instanceof Problem) return undefined
    throw error
  }
}

/** A file with the header that the topic's should get. Undefined if it keeps its own. */
function mergeHeader(files: Files, decide: Decide): TonelFile | undefined {
  const { ancestor, topic, base } = files
  if (!topic || !base) return undefined
  const texts = mapVersions(files, (file) => file?.header.text)
  const ask = (): ReturnType<Decide> => decide(topic.name, texts)
  const side = settle(mapVersions(files, (file) => file?.header.canonical))
  if (side || !ancestor) return (side ?? ask()) === 'base' ? base : undefined
  const declarations = mapVersions({ ancestor, topic, base }, (file) => declarationOf(file))
  return parseTonel(writeHeader(mergeDeclarations(declarations, ask)), '', topic.packageName)
}

/** What the topic's file takes from the base's, and the keys of the methods that it loses. */
function mergeMethods(files: Files, decide: Decide): { taken: Definition[]; removed: string[] } {
  const byKey = mapVersions(files, (file) => new Map(file?.methods.map((each) => [each.key, each])))
  const taken: Definition[] = []
  const removed: string[] = []
  for (const key of allKeys(byKey)) {
    const methods = mapVersions(byKey, (each) => each.get(key))
    const texts = mapVersions(methods, (method) => method?.text)
    const side =
      settle(mapVersions(methods, (method) => method && canonicalOf(method))) ?? decide(key, texts)
    if (side === 'topic') continue
    if (methods.base) taken.push(methods.base)
    else removed.push(key)
  }
  return { taken, removed }
}

function canonicalFile(file: TonelFile | undefined): string | undefined {
  if (!file) return undefined
  const definitions = [file.header, ...file.methods].map((each) => each.key + canonicalOf(each))
  return JSON.stringify(definitions.sort())
}

/** Comments between methods, and keys of other dialects. Only the topic's own are carried over. */
function outsideDefinitions(file: TonelFile | undefined): string {
  if (!file) return ''
  const definitions = [file.header, ...file.methods]
  const parts = definitions.flatMap(({ end, properties }, index) => [
    file.text.slice(end, definitions[index + 1]?.start).trim(),
    ...Object.entries(properties)
      .filter(([key]) => !KNOWN_KEYS.has(key))
      .map((entry) => JSON.stringify(entry)),
  ])
  return parts.filter(Boolean).join('\n')
}
