import { concatBytes } from '../../../shared/support/bytes.ts'
import type { Volume } from './volume.ts'

export interface Span {
  readonly offset: number
  readonly length: number
}

const NEWLINE = 0x0a
const CHUNK_BYTES = 1024 * 1024

/**
 * A file's lines, each with its newline. A last line without one is a torn write, and is left out.
 */
export function* linesOf(volume: Volume, name: string): Generator<Span & { bytes: Uint8Array }> {
  const size = volume.size(name)
  let offset = 0
  let carried: Uint8Array[] = []
  for (let position = 0; position < size; position += CHUNK_BYTES) {
    let chunk = volume.read(name, position, Math.min(CHUNK_BYTES, size - position))
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      const bytes = concatBytes([...carried, chunk.subarray(0, end + 1)])
      yield { offset, length: bytes.length, bytes }
      offset += bytes.length
      carried = []
      chunk = chunk.subarray(end + 1)
    }
    carried.push(chunk)
  }
}
