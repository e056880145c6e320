import { messageOf } from '../../../../shared/protocol/problem.ts'
import { findSyntaxFault } from '../../../../shared/smalltalk/syntax.ts'
import {
  type Definition,
  definesClass,
  type Fault,
  lineAt,
  parseTonel,
  placementFault,
  type Surroundings,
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
  const conflicts = conflictErrors(text, fileName)
  if (conflicts.length > 0) return conflicts
  let file: TonelFile
  try {
    file = parseTonel(text, fileName, home?.name)
  } catch (error) {
    return [messageOf(error)]
  }
  const ownsClass = definesClass(file) || (home?.classes.includes(file.name) ?? false)
  const surroundings = { ownsClass, otherPackages: home?.otherPackages ?? [] }
  return faultsOf(file, surroundings, bodies).map(
    ({ offset, cause }) => `${fileName}, line ${lineAt(text, offset)}: ${cause}`,
  )
}

export function conflictErrors(text: string, fileName: string): string[] {
  const marker = text.search(CONFLICT_MARKER)
  if (marker < 0) return []
  return [`${fileName}, line ${lineAt(text, marker)}: a merge left a conflict marker here.`]
}

/** In the order of the file. */
export function faultsOf(
  file: TonelFile,
  surroundings: Surroundings,
  bodies: boolean,
): (Fault & { definition: Definition })[] {
  return [file.header, ...file.methods]
    .flatMap((definition) => {
      const inBody = bodies && definition !== file.header ? syntaxFault(definition) : undefined
      const faults = [placementFault(file, definition, surroundings), inBody]
      return faults.flatMap((fault) => (fault ? { ...fault, definition } : []))
    })
    .sort((a, b) => a.offset - b.offset)
}

export function bodyErrors(body: string): string[] {
  const fault = findSyntaxFault(body)
  return fault ? [`Line ${lineAt(body, fault.offset)}: ${fault.message}.`] : []
}
