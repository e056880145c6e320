// Reads a class's methods for editing, and accepts an edited one.
import type { ControlParams, ControlResult } from '../../../shared/protocol/controls.ts'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { QueryResult } from '../../../shared/protocol/queries.ts'
import { formatRef } from '../../../shared/smalltalk/mentions.ts'
import { methodSource, protocolOf, readPattern } from '../../../shared/smalltalk/tonel/index.ts'
import { findSource, type Library } from '../../image/library/library.ts'
import type { Image } from '../../image/types.ts'

export async function protocolsOf(
  library: Library,
  className: string,
): Promise<QueryResult<'protocols'>> {
  const methods = (await library.filesOf(className)).flatMap((file) => file.methods)
  return [...new Set(methods.map(protocolOf))].sort().map((name) => ({
    name,
    methods: methods
      .filter((each) => protocolOf(each) === name)
      .map(({ classSide, selector }) => ({ className, classSide, selector })),
  }))
}

export async function codeOfMethod(
  library: Library,
  image: Image | undefined,
  wanted: CodeRef,
): Promise<QueryResult<'methodCode'> | undefined> {
  const { selector } = wanted
  const { ref, method } = (await findSource(library, wanted)) ?? {}
  if (!selector || !ref || !method) return undefined
  // Tonel changes some white space, and an edit must start from exactly what the image has.
  const exact = library.from === 'image' && (await image?.methodSource({ ...ref, selector }))
  const source = exact || methodSource(method)
  return { from: library.from, ref, protocol: protocolOf(method), source }
}

/** As in Pharo, a source with another selector adds a method and leaves the old one. */
export async function acceptMethod(
  image: Image,
  { className, classSide, source, was, protocol, ...edited }: ControlParams<'acceptMethod'>,
): Promise<ControlResult<'acceptMethod'>> {
  const selector = readPattern(source)?.selector
  if (!selector) {
    throw new Problem('invalid', 'Begin the method with its selector, such as `at: index`.')
  }
  const ref = { className, classSide, selector }
  const current = await image.methodSource(ref)
  if (current !== undefined && current !== was && current !== source) {
    throw new Problem(
      'conflict',
      selector === edited.selector
        ? `${formatRef(ref)} has changed since you began to edit it. Look at the new version first.`
        : `${formatRef(ref)} exists already. Edit that method, or choose another selector.`,
    )
  }
  await image.compileMethod({ className, classSide, source, protocol })
  const undeclared = await image.loader.undeclared([ref])
  return { selector, undeclared: undeclared.map(({ name }) => name) }
}
