import { messageOf } from '../../../../shared/protocol/problem.ts'
import {
  type Definition,
  parseTonel,
  type TonelFile,
} from '../../../../shared/smalltalk/tonel/index.ts'
import { findSyntaxFault } from './syntax.ts'
import { tokenize } from './tokens.ts'

const CONFLICT_MARKER = /^(?:<{7}|>{7}) /m

/** Why a Tonel file would not load, each with its line. Empty if it is sound. */
export function tonelErrors(text: string, fileName: string, { bodies = true } = {}): string[] {
  const at = (offset: number): string => `${fileName}, line ${lineAt(text, offset)}`
  const marker = text.search(CONFLICT_MARKER)
  if (marker >= 0) return [`${at(marker)}: a merge left a conflict marker here.`]
  let file: TonelFile
  try {
    file = parseTonel(text, fileName)
  } catch (error) {
    return [messageOf(error)]
  }
  return (bodies ? file.methods : []).flatMap((method) => {
    const { body, start } = bodyOf(file, method)
    const fault = findSyntaxFault(body)
    return fault ? `${at(start + fault.offset)}: in ${method.key}, ${fault.message}.` : []
  })
}

export function bodyErrors(body: string): string[] {
  const fault = findSyntaxFault(body)
  return fault ? [`Line ${lineAt(body, fault.offset)}: ${fault.message}.`] : []
}

/** What stands between a method's brackets, and where in the file that starts. */
export function bodyOf(file: TonelFile, method: Definition): { body: string; start: number } {
  // The properties are STON, which quotes in another way than Smalltalk.
  const from = method.fields.at(-1)?.end ?? method.start
  const bracket = tokenize(file.text.slice(from, method.end)).find(({ text }) => text === '[')
  const start = from + (bracket?.offset ?? 0) + 1
  return { body: file.text.slice(start, method.end - 1), start }
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n|\r|\n/).length
}
