import { isAscii } from 'node:buffer'
import { readFileSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Script } from 'node:vm'
import type { CodeCache } from './code-cache.ts'

/** Where a bundle takes itself to be. */
export interface Place {
  readonly filename: string
  require(name: string): unknown
}

/** Runs a bundle that the build has wrapped in a CommonJS function, and gives its exports. */
export function runBundle(path: string, cache: CodeCache, { filename, require }: Place): unknown {
  const name = basename(path, '.js')
  const bytes = readFileSync(path)
  // Latin-1 needs no decoding.
  const source = bytes.toString(isAscii(bytes) ? 'latin1' : 'utf8')
  const cachedData = cache.read(name)
  const script = new Script(source, { filename: path, cachedData })
  if (!cachedData || script.cachedDataRejected) cache.writeLater(name, script)
  const module = { exports: {} }
  const url = pathToFileURL(filename).href
  script.runInThisContext()(module, module.exports, require, filename, dirname(filename), url)
  return module.exports
}
