// Keeps the Tonel of the packages that have been read, and asks PharoRelayReading what has changed.
import { LRUCache } from 'lru-cache'
import * as z from 'zod/mini'
import { writeMethod, writeNameOnly } from '../../shared/smalltalk/tonel/index.ts'
import { type ClassCode, Code, isClass, tonelOfClass } from './code.ts'
import { charsIn, keptWhileUsed } from './package-cache.ts'
import type { PackageFiles, StockImage } from './types.ts'

/** A class's name, whether it is the class side, and a selector unless it is the class itself. */
const Ref = z.tuple([z.string(), z.boolean(), z.nullable(z.string())])

const Changes = z.object({
  id: z.string(),
  /** The image does not know the reading that was named, so `added` is all of the package. */
  isWhole: z.boolean(),
  /** A definition that has changed is both removed and added. */
  removed: z.array(Ref),
  added: z.array(Code),
})
type Changes = z.infer<typeof Changes>

/** Asks PharoRelayReader. Undefined if our package is not loaded. */
export type AskReader = <T>(request: object, result: z.ZodMiniType<T>) => Promise<T | undefined>

interface ClassFile {
  readonly kind: ClassCode['kind'] | 'Extension'
  readonly text: string
  /** What the text is made of, in order. These cut it apart even where it would not parse. */
  readonly keys: readonly string[]
  readonly lengths: readonly number[]
}

interface Reading {
  readonly id: string
  readonly classes: ReadonlyMap<string, ClassFile>
  readonly files: PackageFiles
}

const HEADER = ''
const GAP = '\n\n'

/** An unchanged package gives the very same files as before, so that nothing is parsed again. */
export class PackageExports {
  readonly #ask: AskReader
  readonly #stock: StockImage
  /** The size is in characters, and holds all of Pharo. */
  readonly #readings = new LRUCache<string, Reading>({
    ...keptWhileUsed(60_000_000),
    sizeCalculation: ({ files }) => charsIn(files),
  })

  constructor(ask: AskReader, stock: StockImage) {
    this.#ask = ask
    this.#stock = stock
  }

  async one(name: string): Promise<PackageFiles | undefined> {
    const last = this.#readings.get(name)
    const request = { op: 'readChanges', package: name, since: last?.id ?? null }
    const changes = await this.#ask(request, z.nullable(Changes))
    if (!changes) {
      this.#readings.delete(name)
      return changes === null ? undefined : this.#stock.exportPackage(name)
    }
    const reading = changes.id === last?.id ? last : apply(name, changes, last)
    this.#readings.set(name, reading)
    return reading.files
  }

  /** One request rules out the unchanged packages. Each other is read when the caller gets to it. */
  async *each(names: readonly string[]): AsyncGenerator<[string, PackageFiles | undefined]> {
    const known = names.map((name) => this.#readings.get(name))
    const request = { op: 'areUnchanged', packages: names, since: known.map((r) => r?.id ?? null) }
    const unchanged = names.length > 1 ? await this.#ask(request, z.array(z.boolean())) : undefined
    for (const [at, name] of names.entries()) {
      yield [name, unchanged?.[at] ? known[at]?.files : await this.one(name)]
    }
  }
}

function apply(name: string, { id, isWhole, removed, added }: Changes, last?: Reading): Reading {
  const classes = new Map(isWhole ? [] : last?.classes)
  const drafts = new Map<string, Draft>()
  const draftOf = (className: string): Draft => {
    const draft = drafts.get(className) ?? cutApart(classes.get(className))
    drafts.set(className, draft)
    return draft
  }
  for (const [className, classSide, selector] of removed) {
    draftOf(className).parts.delete(selector === null ? HEADER : keyOf(classSide, selector))
  }
  for (const code of added) {
    const draft = draftOf(isClass(code) ? code.name : code.className)
    if (isClass(code)) {
      draft.kind = code.kind
      draft.parts.set(HEADER, tonelOfClass(code.name, [code]).trimEnd())
    } else draft.parts.set(keyOf(code.classSide, code.selector), writeMethod(code))
  }
  for (const [className, draft] of drafts) {
    if (draft.parts.size > 0) classes.set(className, putTogether(className, draft))
    else classes.delete(className)
  }
  const files = new Map([['package.st', `${writeNameOnly('Package', name)}\n`]])
  for (const [className, { kind, text }] of [...classes].sort(byKey)) {
    files.set(`${className}.${kind.toLowerCase()}.st`, text)
  }
  return { id, classes, files }
}

/** A class file that is being changed. An extension's has no `HEADER` among its parts. */
interface Draft {
  kind: ClassFile['kind']
  readonly parts: Map<string, string>
}

function cutApart(file: ClassFile | undefined): Draft {
  const parts = new Map<string, string>()
  if (!file) return { kind: 'Extension', parts }
  let start = 0
  for (const [at, key] of file.keys.entries()) {
    const end = start + (file.lengths[at] ?? 0)
    parts.set(key, file.text.slice(start, end))
    start = end + GAP.length
  }
  if (file.kind === 'Extension') parts.delete(HEADER)
  return { kind: file.kind, parts }
}

function putTogether(className: string, draft: Draft): ClassFile {
  const kind = draft.parts.has(HEADER) ? draft.kind : 'Extension'
  if (kind === 'Extension') draft.parts.set(HEADER, writeNameOnly(kind, className))
  const parts = [...draft.parts].sort(byKey)
  return {
    kind,
    text: `${parts.map(([, text]) => text).join(GAP)}\n`,
    keys: parts.map(([key]) => key),
    lengths: parts.map(([, text]) => text.length),
  }
}

/** Keys sort as Pharo writes a file: the header, the class side, and then the instance side. */
function keyOf(classSide: boolean, selector: string): string {
  return classSide ? ` ${selector}` : selector
}

function byKey([one]: [string, unknown], [other]: [string, unknown]): number {
  return one < other ? -1 : 1
}
