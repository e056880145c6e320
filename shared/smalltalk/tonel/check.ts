// What Pharo would refuse, or would quietly load into another package.
import { findSyntaxFault } from '../syntax.ts'
import { isWithin } from './declaration.ts'
import { readPattern, skipGap } from './method.ts'
import {
  type Definition,
  declarationOf,
  definesClass,
  fieldsOf,
  methodSource,
  protocolOf,
  type TonelFile,
} from './parse.ts'
import { spell } from './ston.ts'

export interface Fault {
  /** Where in the file it is. */
  readonly offset: number
  /** Whole sentences that end with the remedy. */
  readonly cause: string
}

/** What is around a file, as far as that is known. */
export interface Surroundings {
  /** Whether the file's package defines the class that the file is about. */
  readonly ownsClass: boolean
  /** Other packages, which an extension's protocol could name by accident. */
  readonly otherPackages: readonly string[]
  /** Whether the file only stands for a FileTree class, so that remedies must be in those terms. */
  readonly isFileTree?: boolean
}

const LISTS = ['instVars', 'classVars', 'classInstVars', 'pools']
const WITHOUT_SLOTS = ['bytes', 'words', 'DoubleByteLayout', 'DoubleWordLayout']

/** Why a definition would not arrive in the package that its file was read as part of. */
export function placementFault(
  file: TonelFile,
  definition: Definition,
  surroundings: Surroundings,
): Fault | undefined {
  if (definition.selector === undefined)
    return definesClass(file) ? headerFault(file, surroundings) : undefined
  const cause = protocolFault(file, definition, surroundings)
  return cause ? { offset: offsetOf(definition, 'category'), cause } : undefined
}

export function syntaxFault(method: Definition): Fault | undefined {
  const { text, start, codeStart, bracket, key } = method
  const patternEnd = readPattern(text, codeStart - start)?.end ?? 0
  const isWellDivided = skipGap(text, patternEnd) === bracket - start
  const source = methodSource(method)
  const fault = findSyntaxFault(
    isWellDivided ? text.slice(bracket - start + 1, -1) : source.slice(readPattern(source)?.end),
  )
  const offset = isWellDivided ? bracket + 1 + (fault?.offset ?? 0) : codeStart
  return fault && { offset, cause: `in ${key}, ${fault.message}.` }
}

function headerFault(file: TonelFile, { isFileTree }: Surroundings): Fault | undefined {
  const { name, kind, header, packageName } = file
  const { properties } = header
  if (kind === 'Class' && !properties.superclass) {
    const cause = `${name} has no #superclass. Add one, such as #superclass : 'Object'.`
    return { offset: header.codeStart, cause }
  }
  const list = LISTS.find((key) => properties[key] !== undefined && !Array.isArray(properties[key]))
  if (list) {
    const cause = `#${list} of ${name} is not a list. Write it as #${list} : [ 'a', 'b' ].`
    return { offset: offsetOf(header, list), cause }
  }
  const { package: stated, type, instVars } = declarationOf(file)
  if (instVars.length > 0 && WITHOUT_SLOTS.includes(type)) {
    const cause = `${name} has #type ${type}, so Pharo would drop its #instVars. Remove one of the two.`
    return { offset: offsetOf(header, 'instVars'), cause }
  }
  if (packageName === '' || stated === packageName) return undefined
  const key = properties.package && !isFileTree ? 'package' : 'category'
  const remedy = isFileTree
    ? `Write "category" : "${packageName}", or move the folder.`
    : `Write #${key} : ${spell(packageName, 'string')}, or move the file.`
  const cause = `${name} is in the folder of ${packageName}, but its #${key} is ${stated}. ${remedy}`
  return { offset: offsetOf(header, key), cause }
}

/** Pharo decides a method's package by its protocol alone, whatever file it was read from. */
function protocolFault(
  { name, packageName }: TonelFile,
  method: Definition,
  { ownsClass, otherPackages, isFileTree }: Surroundings,
): string | undefined {
  const protocol = protocolOf(method)
  const own = `*${packageName || 'ItsPackage'}`
  const writeOwn = isFileTree
    ? `Write ${own} on the first line`
    : `Write #category : ${spell(own, 'string')}`
  const stated = `${method.key} has the protocol ${spell(protocol, 'string')}`
  if (!protocol.startsWith('*')) {
    if (ownsClass) return undefined
    return `${stated}, so Pharo would put it in the package of ${name}. ${writeOwn}.`
  }
  const target = packageOfProtocol(protocol, [packageName, ...otherPackages])
  if (packageName === '' || target === packageName) return undefined
  const remedy = ownsClass ? 'Give it a protocol without the star' : writeOwn
  const home = isFileTree ? `${target}.package/${name}.extension` : `${target}/${name}.extension.st`
  const move = `or move it to ${home}`
  return `${stated}, so Pharo would put it in the package ${target}. ${remedy}, ${move}.`
}

/** The longest name that fits wins, and Pharo makes a new package where none does. */
function packageOfProtocol(protocol: string, packages: readonly string[]): string {
  const named = protocol.slice(1)
  const fitting = packages.filter((name) => isWithin(name, named))
  return fitting.sort((a, b) => b.length - a.length)[0] ?? named
}

function offsetOf(definition: Definition, key: string): number {
  return fieldsOf(definition).find((field) => field.key === key)?.start ?? definition.start
}
