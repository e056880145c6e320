import type { Volume } from '../../runner/topics/journal/volume.ts'
import { concatBytes } from '../../shared/support/bytes.ts'

export class MemoryVolume implements Volume {
  readonly files: Map<string, Uint8Array>
  /** While set, a write gets half way and then fails. */
  full = false

  constructor(files: Iterable<[string, Uint8Array]> = []) {
    this.files = new Map(files)
  }

  names() {
    return [...this.files.keys()]
  }

  size(name: string) {
    return this.files.get(name)?.length ?? 0
  }

  read(name: string, offset: number, length: number) {
    return (this.files.get(name) ?? new Uint8Array()).slice(offset, offset + length)
  }

  append(name: string, offset: number, bytes: Uint8Array) {
    const written = this.full ? bytes.subarray(0, bytes.length >> 1) : bytes
    this.files.set(name, concatBytes([this.read(name, 0, offset), written]))
    if (this.full) throw new Error('ENOSPC')
  }

  replace(name: string, chunks: Iterable<Uint8Array>) {
    if (this.full) throw new Error('ENOSPC')
    this.files.set(name, concatBytes([...chunks]))
  }

  remove(name: string) {
    this.files.delete(name)
  }
}
