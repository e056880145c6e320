// Classes and methods as plain data, which is how our package reads and loads them.
import * as z from 'zod/mini'
import type { CodeRef } from '../../shared/protocol/image.ts'
import { formatRef } from '../../shared/smalltalk/mentions.ts'
import {
  type Definition,
  declarationOf,
  methodSource,
  parseTonel,
  protocolOf,
  type TonelFile,
  writeHeader,
  writeMethod,
  writeNameOnly,
} from '../../shared/smalltalk/tonel/index.ts'
import { fromImageText, toImageText } from './line-ends.ts'
import type { PackageFiles } from './types.ts'

/** Matches a method whose first line has an unusual shape. Only such files need the slow parse. */
const UNUSUAL_PATTERN =
  /^\S+ (?:class(?:Side)? )?>> (?!(?:\w+|[-+*/\\~<>=@,%|&?!]+ \w+|\w+: \w+(?:\s+\w+: \w+)*) \[)/m

const Names = z.readonly(z.array(z.string()))

export const ClassCode = z.object({
  kind: z.enum(['Class', 'Trait']),
  name: z.string(),
  superclass: z.string(),
  type: z.string(),
  traits: z.string(),
  classTraits: z.string(),
  instVars: Names,
  classVars: Names,
  pools: Names,
  classInstVars: Names,
  package: z.string(),
  tag: z.string(),
  comment: z.string(),
})
export type ClassCode = z.infer<typeof ClassCode>

const MethodCode = z.object({
  className: z.string(),
  classSide: z.boolean(),
  selector: z.string(),
  package: z.string(),
  protocol: z.string(),
  source: z.string(),
})
export type MethodCode = z.infer<typeof MethodCode>

/** Sources and comments have the image's line ends. */
export const Code = z.union([MethodCode, ClassCode])
export type Code = z.infer<typeof Code>

export function isClass(code: Code): code is ClassCode {
  return 'kind' in code
}

export function isMethod(code: Code): code is MethodCode {
  return !isClass(code)
}

export function classRef(className: string): CodeRef {
  return { className, classSide: false }
}

export function keyOf(code: Code): string {
  return isClass(code) ? code.name : formatRef(code)
}

/** The code that a Tonel definition becomes when it is loaded into `packageName`. */
export function codeOf(file: TonelFile, definition: Definition, packageName: string): Code {
  const { className, classSide, selector } = definition
  if (selector === undefined) {
    const declaration = declarationOf(file, packageName)
    const kind = file.kind === 'Trait' ? 'Trait' : 'Class'
    return { ...declaration, kind, comment: toImageText(declaration.comment) }
  }
  const [protocol, source] = [protocolOf(definition), toImageText(methodSource(definition))]
  return { className, classSide, selector, package: packageName, protocol, source }
}

/** A package's Tonel files as Pharo would export them, including methods that it cannot write. */
export function tonelOfPackage(
  name: string,
  codes: Iterable<Code>,
  write = writeMethod,
): PackageFiles {
  const byClass = new Map<string, Code[]>()
  for (const code of codes) {
    const className = isClass(code) ? code.name : code.className
    const siblings = byClass.get(className) ?? []
    siblings.push(code)
    byClass.set(className, siblings)
  }
  const files = new Map([['package.st', `${writeNameOnly('Package', name)}\n`]])
  for (const [className, own] of [...byClass].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const kind = own.find(isClass)?.kind ?? 'Extension'
    files.set(`${className}.${kind.toLowerCase()}.st`, tonelOfClass(className, own, write))
  }
  return files
}

/** An extension's file, unless `codes` has the class itself. */
export function tonelOfClass(
  className: string,
  codes: readonly Code[],
  write = writeMethod,
): string {
  const own = codes.find(isClass)
  const header = own
    ? writeHeader({ ...own, comment: fromImageText(own.comment) })
    : writeNameOnly('Extension', className)
  const methods = codes
    .filter(isMethod)
    .sort((a, b) => Number(b.classSide) - Number(a.classSide) || (a.selector < b.selector ? -1 : 1))
  return `${[header, ...methods.map((method) => write(method))].join('\n\n')}\n`
}

/** Rewrites the methods that Pharo's writer garbles, as it does `d^7` to `d^7 [ ]`. */
export function withReadableMethods(tonel: string, fileName: string): string {
  if (!UNUSUAL_PATTERN.test(tonel)) return tonel
  let readable = tonel
  // From the last to the first, so that earlier offsets stay true.
  for (const method of parseTonel(tonel, fileName).methods.toReversed()) {
    if (!UNUSUAL_PATTERN.test(method.text)) continue
    const written = writeMethod({
      ...method,
      protocol: protocolOf(method),
      source: methodSource(method),
    })
    readable = readable.slice(0, method.start) + written + readable.slice(method.end)
  }
  return readable
}
