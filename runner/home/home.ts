import { chmod, readdir } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import * as z from 'zod/mini'
import { Problem } from '../../shared/protocol/problem.ts'
import { damaged } from '../system/files/errors.ts'
import {
  makePrivateFolder,
  readPrivateJson,
  removeAbandonedTempFiles,
  writePrivateJson,
} from '../system/files/private.ts'
import { expandTilde } from '../system/files/tilde.ts'
import { FileStore } from './file-store.ts'

/** The version of the home's layout, and of the values that the command line keeps in it. */
const HOME_VERSION = 1

const MARKER_FILE = 'home.json'
const JSON_FOLDERS = ['.', 'store', 'locks', 'logins']
const Marker = z.object({ version: z.int() })

/** The private folder that holds one device's keys, its runner's journals and its local relay. */
export class Home {
  readonly dir: string
  readonly store: FileStore

  private constructor(dir: string) {
    this.dir = dir
    this.store = new FileStore(join(dir, 'store'))
  }

  /** Writes nothing: a home that does not exist reads as an empty one. */
  static async open(dir: string): Promise<Home> {
    await readVersion(dir)
    return new Home(dir)
  }

  /** Opens a home, making it first if need be. */
  static async create(dir: string): Promise<Home> {
    if ((await readVersion(dir)) === undefined) {
      await makePrivateFolder(dir)
      // A folder that already has contents keeps its mode. Each file that we add is private anyway.
      if ((await readdir(dir)).length === 0) await chmod(dir, 0o700)
      await writePrivateJson(join(dir, MARKER_FILE), { version: HOME_VERSION })
    }
    await Promise.all(JSON_FOLDERS.map((name) => removeAbandonedTempFiles(join(dir, name))))
    return new Home(dir)
  }

  /** Reads a stored value. One with the wrong shape is reported as damaged, not as missing. */
  async read<T>(key: string, schema: z.ZodMiniType<T>): Promise<T | undefined> {
    const stored = await this.store.get(key)
    if (stored === undefined) return undefined
    const parsed = schema.safeParse(stored)
    if (!parsed.success) throw damaged(this.store.pathOf(key))
    return parsed.data
  }

  /** The path of one of the home's folders, which this creates. */
  async folder(name: 'deploy' | 'locks' | 'logins' | 'relay' | 'runner'): Promise<string> {
    const path = join(this.dir, name)
    await makePrivateFolder(path)
    return path
  }
}

export function locateHome(flag: string | undefined): string {
  return resolvePath(flag ?? (process.env.PHARO_RELAY_HOME || '~/.pharo-relay'))
}

/** Makes a path absolute. Shells leave the `~` in `--home=~/x` and in quotes, so it is read here. */
export function resolvePath(path: string): string {
  return resolve(expandTilde(path))
}

async function readVersion(dir: string): Promise<number | undefined> {
  const path = join(dir, MARKER_FILE)
  const stored = await readPrivateJson(path)
  if (stored === undefined) return undefined
  const marker = Marker.safeParse(stored).data
  if (!marker) throw damaged(path)
  if (marker.version <= HOME_VERSION) return marker.version
  throw new Problem('version', `A newer pharo-relay wrote ${dir}. Update pharo-relay to open it.`)
}
