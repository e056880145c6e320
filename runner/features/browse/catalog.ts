// Answers questions about all of the code at once, from an image or from a topic's files.
import type { QueryParams } from '../../../shared/protocol/queries.ts'
import {
  type Definition,
  declarationOf,
  definesClass,
  methodSource,
} from '../../../shared/smalltalk/tonel/index.ts'
import { folderLibrary } from '../../image/library/folder-library.ts'
import type { ClassEntry } from '../../image/loader.ts'
import type { FoundMethod, Image } from '../../image/types.ts'
import { namesUsedIn } from './names-used.ts'

export type UsageKind = QueryParams<'usages'>['kind']

export interface Catalog {
  readonly from: 'image' | 'files'
  readonly classes: readonly ClassEntry[]
  /** The implemented selectors that hold `word` in any case, in `packages` or else anywhere. */
  selectorsWith(word: string, packages?: readonly string[]): Promise<string[]>
}

/** Undefined where our package is not loaded. */
export async function imageCatalog({ loader }: Image): Promise<Catalog | undefined> {
  const classes = await loader.classes()
  return classes && { from: 'image', classes, selectorsWith: loader.selectorsWith }
}

export async function folderCatalog(srcDir: string): Promise<Catalog> {
  const { classes, methods } = await readFolder(srcDir)
  return {
    from: 'files',
    classes,
    selectorsWith: async (word, packages) =>
      methods
        .filter((method) => !packages || packages.includes(method.package))
        .map(({ selector }) => selector)
        .filter((selector) => selector.toLowerCase().includes(word.toLowerCase())),
  }
}

export function usagesInImage(image: Image, kind: UsageKind, name: string): Promise<FoundMethod[]> {
  return kind === 'references' ? image.referencesTo(name) : image[kind](name)
}

export async function usagesInFolder(
  srcDir: string,
  kind: UsageKind,
  name: string,
): Promise<FoundMethod[]> {
  const { methods } = await readFolder(srcDir)
  return methods.filter((method) => {
    if (kind === 'implementors') return method.selector === name
    const { selectors, variables } = namesUsedIn(methodSource(method))
    return (kind === 'senders' ? selectors : variables).has(name)
  })
}

async function readFolder(
  srcDir: string,
): Promise<{ classes: ClassEntry[]; methods: (Definition & FoundMethod)[] }> {
  const library = await folderLibrary(srcDir)
  const files = []
  // One class at a time, so that a large project cannot use up the file descriptors.
  for (const name of await library.classesLike('')) files.push(...(await library.filesOf(name)))
  return {
    classes: files.filter(definesClass).map((file) => {
      const { name, superclass } = declarationOf(file)
      return { name, superclass, package: file.packageName }
    }),
    methods: files.flatMap(({ methods, packageName }) =>
      methods.map((each) => ({ ...each, selector: each.selector ?? '', package: packageName })),
    ),
  }
}
