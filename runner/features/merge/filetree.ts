// FileTree has a file for each method, so only the files that describe a class need merging within.
import * as z from 'zod/mini'
import { Problem } from '../../../shared/protocol/problem.ts'
import {
  editProperties,
  type FileTreePart,
  kindOf,
  readDeclaration,
} from '../../../shared/smalltalk/filetree/index.ts'
import { formatRef } from '../../../shared/smalltalk/mentions.ts'
import { canonicalMethod, readPattern } from '../../../shared/smalltalk/tonel/index.ts'
import { parseJson } from '../../../shared/support/text.ts'
import { mergeDeclarations } from './declaration.ts'
import { allKeys, type Decide, mapVersions, settle, type Versions } from './three-way.ts'

type Texts = Versions<string | undefined>

/** Who last changed each method and when, by side and selector. */
const Stamps = z.record(z.string(), z.record(z.string(), z.string()))

/** As `mergeTonel`, for one file in the folder of a class. */
export function mergeFileTreePart(
  part: FileTreePart,
  texts: Texts,
  packageName: string,
  decide: Decide,
): { text: string | undefined } | undefined {
  const className = part.folder.replace(/\.\w+$/, '')
  switch (part.role) {
    case 'stamps':
      return mergeStamps(texts)
    case 'properties':
      return mergeProperties(part, texts, packageName, decide)
    case 'comment': {
      const side = settle(mapVersions(texts, (text) => text?.trim() ?? ''))
      return { text: texts[side ?? decide(className, texts)] }
    }
    case 'method': {
      const methods = mapVersions(texts, (text) => (text ? readMethod(text) : undefined))
      const selector = (methods.topic ?? methods.base)?.selector
      const key = formatRef({ className, classSide: part.classSide, selector })
      const side = settle(mapVersions(methods, (method) => method?.canonical))
      return { text: texts[side ?? decide(key, texts)] }
    }
  }
}

function readMethod(text: string): { selector: string | undefined; canonical: string } {
  const [protocol = '', ...lines] = text.split(/\r\n?|\n/)
  const source = lines.join('\n')
  return { selector: readPattern(source)?.selector, canonical: canonicalMethod(protocol, source) }
}

function mergeProperties(
  { folder }: FileTreePart,
  texts: Texts,
  packageName: string,
  decide: Decide,
): { text: string } | undefined {
  const { ancestor, topic, base } = texts
  if (topic === undefined || base === undefined) return undefined
  const header = { kind: kindOf(folder), comment: '', packageName }
  try {
    const read = mapVersions({ ancestor: ancestor ?? topic, topic, base }, (text) =>
      readDeclaration(text, '', header),
    )
    const ask = (): ReturnType<Decide> => decide(read.topic.name, texts)
    if (ancestor !== undefined) {
      return { text: editProperties(topic, read.topic, mergeDeclarations(read, ask)) }
    }
    const isSame = JSON.stringify(read.topic) === JSON.stringify(read.base)
    return { text: isSame || ask() === 'topic' ? topic : base }
  } catch (error) {
    if (error instanceof Problem) return undefined
    throw error
  }
}

/** A stamp is not code, so the topic's is kept where both sides changed one. */
function mergeStamps(texts: Texts): { text: string } | undefined {
  const all = mapVersions(texts, (text = '{}') => Stamps.safeParse(parseJson(text)).data)
  if (Object.values(all).includes(undefined)) return undefined
  const sides = ['class', 'instance'].map((side) => {
    const stamps = mapVersions(all, (each) => new Map(Object.entries(each?.[side] ?? {})))
    const entries = [...allKeys(stamps)].sort().map((selector) => {
      const versions = mapVersions(stamps, (each) => each.get(selector))
      return [selector, versions[settle(versions) ?? 'topic']]
    })
    return [side, Object.fromEntries(entries)]
  })
  return { text: `${JSON.stringify(Object.fromEntries(sides), undefined, '\t')}\n` }
}
