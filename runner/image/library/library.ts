import type { CodeRef } from '../../../shared/protocol/image.ts'
import type { Definition, TonelFile } from '../../../shared/smalltalk/tonel/index.ts'

/** A search for the selectors that a class understands, nearest first. */
export interface SelectorSearch extends Omit<CodeRef, 'selector'> {
  readonly prefix: string
  readonly limit: number
  /** With this many, no further class or trait is looked at. */
  readonly enough: number
}

/** Somewhere to read code from: a live image, or a folder of packages. */
export interface Library {
  readonly from: 'image' | 'files'
  packages(): Promise<string[]>
  classesOf(packageName: string): Promise<string[]>
  classesLike(prefix: string): Promise<string[]>
  /** A class's definition first, then any extensions of it. Empty for an unknown class. */
  filesOf(className: string): Promise<TonelFile[]>
  /** A shortcut that reads no source. Undefined where it cannot be taken. */
  selectorsLike?(search: SelectorSearch): Promise<string[] | undefined>
}

export interface FoundSource {
  /** Where it was found, which for an inherited method is not where it was looked for. */
  readonly ref: CodeRef
  readonly tonel: string
  readonly method?: Definition
}

/** Looks a class or a method up as Pharo would, through traits and superclasses. */
export async function findSource(library: Library, ref: CodeRef): Promise<FoundSource | undefined> {
  if (ref.selector === undefined) {
    const files = await library.filesOf(ref.className)
    return files[0] && { ref, tonel: files.map(({ text }) => text).join('\n') }
  }
  for await (const { classSide, files } of lookupOrder(library, ref)) {
    const method = files
      .flatMap(({ methods }) => methods)
      .find((each) => each.selector === ref.selector && each.classSide === classSide)
    if (method) return { ref: refOf(method), tonel: `${method.text}\n`, method }
  }
  return undefined
}

export async function methodsOf(library: Library, className: string): Promise<CodeRef[]> {
  return (await library.filesOf(className)).flatMap(({ methods }) => methods.map(refOf))
}

/** The classes and traits whose methods a receiver has, nearest first. */
export async function* lookupOrder(
  library: Library,
  { className, classSide }: CodeRef,
): AsyncGenerator<{ classSide: boolean; files: TonelFile[] }> {
  const seen = new Set<string>()
  const waiting = [className]
  for (let name = waiting.shift(); name; name = waiting.shift()) {
    if (seen.has(name)) continue
    seen.add(name)
    const files = await library.filesOf(name)
    if (name === className && files.length === 0) return
    yield { classSide, files }
    const { traits = '', superclass = '' } = files[0]?.header.properties ?? {}
    waiting.unshift(
      ...(`${traits} ${superclass}`.match(/(?<![#\p{L}])\p{Lu}[\p{L}\p{N}_]*/gu) ?? []),
    )
  }
  // A class is itself an instance of Class, which is where `new` comes from.
  if (classSide) yield* lookupOrder(library, { className: 'Class', classSide: false })
}

function refOf({ className, classSide, selector }: CodeRef): CodeRef {
  return { className, classSide, selector }
}
