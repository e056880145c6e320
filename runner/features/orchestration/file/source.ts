import { stat } from 'node:fs/promises'
import { Problem } from '../../../../shared/protocol/problem.ts'
import { readTextFile } from '../../../system/files/text-file.ts'
import { parseJsonValue } from './json.ts'
import { type FileValue, MAX_FILE_BYTES, TOO_DEEP, Unreadable } from './value.ts'
import { parseYamlValue } from './yaml.ts'

/** Throws a Problem about the file as a whole, or Unreadable about one of its lines. */
export async function readValue(path: string): Promise<FileValue> {
  const stats = await stat(path).catch(() => undefined)
  if (stats && (!stats.isFile() || stats.size > MAX_FILE_BYTES)) {
    throw new Problem('invalid', `${path} must be a YAML or JSON file of at most 1 MB.`)
  }
  const text = await readTextFile(path)
  if (text === undefined) throw new Problem('notFound', `There is no file ${path}. Check the path.`)
  try {
    return /\.jsonc?$/i.test(path) ? parseJsonValue(text) : parseYamlValue(text)
  } catch (error) {
    // Deep nesting overflows the parsers' stack.
    throw error instanceof RangeError ? new Unreadable(1, TOO_DEEP) : error
  }
}
