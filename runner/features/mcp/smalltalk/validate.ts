import { messageOf } from '../../../../shared/protocol/problem.ts'
import { findSyntaxFault } from '../../../../shared/smalltalk/syntax.ts'
import {
  definesClass,
  lineAt,
  parseTonel,
  placementFault,
  syntaxFault,
  type TonelFile,
} from '../../../../shared/smalltalk/tonel/index.ts'

const CONFLICT_MARKER = /^(?:<{7}|>{7}) /m

export interface ValidateOptions {
  /** False skips the methods' code. */
  readonly bodies?: boolean
  /** The package whose folder holds the file. Left out for a text that has no folder. */
  readonly home?: {
    readonly name: string
    readonly classes: readonly string[]
    readonly otherPackages: readonly string[]
  }
}

/** The errors that would keep a Tonel file from loading, each with its line. */
export function tonelErrors(
  text: string,
  fileName: string,
  { bodies = true, home }: ValidateOptions = {},
): string[] {
  const at = (offset: number): string => `${fileName}, line ${lineAt(text, offset)}`
  const marker = text.search(CONFLICT_MARKER)
  if (marker >= 0) return [`${at(marker)}: a merge left a conflict marker here.`]
  let file: TonelFile
  try {
    file = parseTonel(text, fileName, home?.name)
  } catch (error) {
    return [messageOf(error)]
  }
  const ownsClass = definesClass(file) || (home?.classes.includes(file.name) ?? false)
  const surroundings = { ownsClass, otherPackages: home?.otherPackages ?? [] }
  return [
    ...[file.header, ...file.methods].flatMap(
      (each) => placementFault(file, each, surroundings) ?? [],
    ),
    ...(bodies ? file.methods : []).flatMap((method) => syntaxFault(method) ?? []),
  ]
    .sort((a, b) => a.offset - b.offset)
    .map(({ offset, cause }) => `${at(offset)}: ${cause}`)
}

export function bodyErrors(body: string): string[] {
  const fault = findSyntaxFault(body)
  return fault ? [`Line ${lineAt(body, fault.offset)}: ${fault.message}.`] : []
}
