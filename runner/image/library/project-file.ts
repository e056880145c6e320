import { Problem } from '../../../shared/protocol/problem.ts'
import { readTextFile } from '../../system/files/text-file.ts'

/** `.project` is STON, and people also write it as JSON. Only this one key matters here. */
const KEY = /(?:src|source)[_ -]?dir(?:ectory)?\b(?=['"‘’“”]?\s*[:='"#\n])/gi
const ENTRY =
  /srcDirectory['"]?\s*:\s*(?:#?'((?:[^'\\\n]|\\.)*)'|"([^"\n]*)"|#([\p{L}\p{N}_./-]+))/uy
const STRING_OR_COMMENT = /('(?:[^'\\\n]|\\.)*'|"[^"\n]*")|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g
const EXAMPLE = "'srcDirectory' : 'src'"

/** Undefined where there is no such file, or it names no folder. A broken one is a Problem. */
export async function readSrcDirectory(path: string): Promise<string | undefined> {
  const whole = await readTextFile(path)
  // Eclipse keeps XML under the same name.
  if (whole === undefined || /^\s*<[?\w]/.test(whole)) return undefined
  const text = whole.replace(STRING_OR_COMMENT, (all, string) => string ?? all.replace(/./g, ''))
  const fail = (offset: number, cause: string): never => {
    const line = text.slice(0, offset).split('\n').length
    throw new Problem('invalid', `${path}, line ${line}: ${cause}. Correct it and try again.`)
  }

  const [key, repeat] = text.matchAll(KEY)
  if (!key) {
    if (!text.includes('{')) fail(0, `expected { ${EXAMPLE} }`)
    return text.includes('}') ? undefined : fail(text.trimEnd().length, 'a closing } is missing')
  }
  if (repeat) fail(repeat.index, 'srcDirectory is given twice')
  ENTRY.lastIndex = key.index
  const [, single, double, symbol] = ENTRY.exec(text) ?? []
  const name = single ?? double ?? symbol ?? fail(key.index, `expected ${EXAMPLE}`)
  return withoutEscapes(name.trim())
}

/** Any other backslash is a separator from Windows. */
function withoutEscapes(name: string): string {
  return name.replace(/\\u([\da-f]{4})|\\(')|\\+\/?/gi, (_, code?: string, quote?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (quote ?? '/'),
  )
}
