import { join } from 'node:path'
import { Problem } from '../../shared/protocol/problem.ts'
import { decodeBytes, decodeText } from '../../shared/support/encoding.ts'
import { encodeLike } from '../system/files/encoding.ts'
import { withField } from '../system/files/json-edit.ts'
import { parseJsonFile } from '../system/files/json-file.ts'
import { rewriteFile } from '../system/files/rewrite.ts'
import { refuseMixedEncodings } from '../system/files/text-file.ts'
import type { Changes } from './changes.ts'
import { SETTINGS_FILE } from './index.ts'
import { FORMER_KEYS, StoredSettings } from './stored.ts'

/** Changes only the given keys in the root's file. A broken file is refused and left untouched. */
export function writeSettings(root: string, changes: Changes): Promise<void> {
  const path = join(root, SETTINGS_FILE)
  return rewriteFile(path, (bytes) => {
    if (bytes) {
      refuseMixedEncodings(path, bytes)
      parseJsonFile(path, decodeText(bytes), StoredSettings)
    }
    const before = bytes && decodeBytes(bytes)
    let text = before?.text ?? '{}\n'
    for (const [key, value] of changes) {
      text = withField(text, key, value)
      // Remove the key's old name too, or its value would apply instead.
      const former = FORMER_KEYS[key]
      if (former && value === undefined) text = withField(text, former.name, undefined)
    }
    const after = encodeLike(before, text)
    if (after) return after
    const cause = `${path} is saved as ${before?.encoding}, which lacks a character of that value.`
    throw new Problem('invalid', `${cause} Save the file as UTF-8, and try again.`)
  })
}
