import {
  closeSync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import { join } from 'node:path'
import { renameFileSync } from '../../system/files/rename.ts'

/**
 * The folder of journals. It is synchronous, so that nothing happens between a step and its write.
 */
export interface Volume {
  names(): string[]
  /** Zero for a file that does not exist. */
  size(name: string): number
  read(name: string, offset: number, length: number): Uint8Array
  /** Writes at `offset`, dropping whatever a failed or torn write left there. */
  append(name: string, offset: number, bytes: Uint8Array, durable: boolean): void
  /** After a crash the file is either all old or all new. */
  replace(name: string, chunks: Iterable<Uint8Array>): void
  remove(name: string): void
  /** For messages. */
  pathOf?(name: string): string
}

const SUFFIX = '.jsonl'

/** `beforeWrite` may throw to prevent a write. */
export function diskVolume(dir: string, beforeWrite?: () => void): Volume {
  mkdirSync(dir, { recursive: true, mode: 0o700 })
  const pathOf = (name: string): string => join(dir, name + SUFFIX)
  return {
    pathOf,
    names: () =>
      readdirSync(dir)
        .filter((file) => file.endsWith(SUFFIX))
        .map((file) => file.slice(0, -SUFFIX.length)),
    size: (name) => statSync(pathOf(name), { throwIfNoEntry: false })?.size ?? 0,
    read: (name, offset, length) =>
      withFile(pathOf(name), 'r', (file) => {
        const bytes = Buffer.allocUnsafe(length)
        return bytes.subarray(0, readSync(file, bytes, 0, length, offset))
      }),
    append(name, offset, bytes, durable) {
      beforeWrite?.()
      withFile(pathOf(name), 'r+', (file) => {
        if (fstatSync(file).size !== offset) ftruncateSync(file, offset)
        for (let done = 0; done < bytes.length; ) {
          done += writeSync(file, bytes, done, bytes.length - done, offset + done)
        }
        if (durable) fdatasyncSync(file)
      })
    },
    replace(name, chunks) {
      beforeWrite?.()
      const draft = `${pathOf(name)}.new`
      try {
        withFile(draft, 'w', (file) => {
          for (const chunk of chunks) writeFileSync(file, chunk)
          fdatasyncSync(file)
        })
        renameFileSync(draft, pathOf(name))
      } catch (error) {
        // On a nearly full disk, half a draft would take the last of the room.
        rmSync(draft, { force: true })
        throw error
      }
      // Windows cannot open a folder, and has no need to.
      if (process.platform !== 'win32') withFile(dir, 'r', fdatasyncSync)
    },
    remove: (name) => rmSync(pathOf(name), { force: true }),
  }
}

function withFile<T>(path: string, flags: string, use: (file: number) => T): T {
  const file = openSync(path, flags, 0o600)
  try {
    return use(file)
  } finally {
    closeSync(file)
  }
}
