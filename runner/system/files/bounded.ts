import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs'
import { Problem } from '../../../shared/protocol/problem.ts'

const MAX_FILE_MIB = 16

/** Reads a whole stream. Throws `refusal` as soon as it has read more than `maxBytes`. */
export async function readAtMost(
  chunks: AsyncIterable<Uint8Array>,
  maxBytes: number,
  refusal: () => Error,
): Promise<Buffer> {
  const read: Uint8Array[] = []
  let bytes = 0
  for await (const chunk of chunks) {
    bytes += chunk.length
    if (bytes > maxBytes) throw refusal()
    read.push(chunk)
  }
  return Buffer.concat(read)
}

/**
 * Reads a file that will be parsed. Refuses pipes and devices, which may never end. The calls are
 * synchronous because settings are read before each prompt, and the thread pool is several times
 * slower.
 */
export async function readBoundedFile(path: string): Promise<Buffer> {
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
  try {
    const stats = fstatSync(file)
    // A folder fails below, with the code that callers look for.
    if (!stats.isFile() && !stats.isDirectory()) {
      throw new Problem('invalid', `${path} is not a plain file. Put one in its place.`)
    }
    if (stats.size > MAX_FILE_MIB * 1024 * 1024) {
      throw new Problem('tooLarge', `${path} is larger than ${MAX_FILE_MIB} MiB. Make it smaller.`)
    }
    return readFileSync(file)
  } finally {
    closeSync(file)
  }
}
