import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { isProblem, messageOf, Problem } from '../../../../shared/protocol/problem.ts'
import { parseJson } from '../../../../shared/support/text.ts'
import { Home } from '../../../home/home.ts'
import { awaitLock } from '../../../home/lock.ts'
import { readPrivateJson, removeFile, writePrivateJson } from '../../../system/files/private.ts'
import type { Keychain } from './keychain.ts'
import { Login } from './login.ts'
import type { ProviderName } from './types.ts'

const CIPHER = 'aes-256-gcm'
const NONCE_BYTES = 12
const TAG_BYTES = 16

const newSealingKey = (): string => randomBytes(32).toString('base64')

const VERSION = 1
const LOCK_PATIENCE_MS = 90_000

const Newer = z.object({ version: z.int().check(z.gt(VERSION)) })
const Stored = z.discriminatedUnion('store', [
  z.object({ store: z.literal('keychain'), entry: z.string(), sealed: z.string() }),
  z.object({ store: z.literal('file'), login: Login }),
])
type Stored = z.infer<typeof Stored>

export interface Kept {
  readonly login: Login
  readonly store: Stored['store']
}

/**
 * One provider's login in a home. The keychain holds a key and the file holds the login sealed
 * under it: tokens outgrow the 2,560 bytes of a Windows credential, and a renewal is one rename.
 */
export class Vault {
  readonly path: string
  readonly #home: string
  readonly #provider: ProviderName
  readonly #keychain: Keychain
  /** Each read of the keychain may put a prompt on the screen. */
  readonly #sealingKeys = new Map<string, string>()

  constructor(home: string, provider: ProviderName, keychain: Keychain) {
    this.path = join(home, 'logins', `${provider}.json`)
    this.#home = home
    this.#provider = provider
    this.#keychain = keychain
  }

  /** Excludes every other process that writes this login. */
  async locked<T>(work: () => Promise<T>): Promise<T> {
    const home = await Home.create(this.#home)
    await home.folder('logins')
    const signal = AbortSignal.timeout(LOCK_PATIENCE_MS)
    const lock = await awaitLock(home, `login-${this.#provider}`, { signal }).catch((error) => {
      if (!signal.aborted) throw error
      const cause = `Another pharo-relay process has held the ${this.#provider} login for too long.`
      throw new Problem('conflict', `${cause} Stop it, and try again.`)
    })
    try {
      return await work()
    } finally {
      await lock.release()
    }
  }

  async read(): Promise<Kept | undefined> {
    const stored = await this.#stored()
    if (stored?.store !== 'keychain') return stored
    const text = unseal(await this.#sealingKey(stored.entry), stored.sealed)
    const login = Login.safeParse(parseJson(text ?? '')).data
    if (!login) throw this.#unreadable(`${this.path} is damaged`)
    return { login, store: 'keychain' }
  }

  /** Keeps a new login in place of any other. Gives the reason if the keychain was not used. */
  async save(login: Login): Promise<string | undefined> {
    const former = await this.#entry()
    const entry = `${this.#provider}-${randomUUID()}`
    const key = newSealingKey()
    const refusal = await this.#keychain.set(entry, key).then(() => undefined, messageOf)
    await this.#write(refusal === undefined ? sealed(login, entry, key) : { store: 'file', login })
    await this.#discard(former)
    return refusal
  }

  /** Keeps a renewed login where the old one is. False if that has been removed meanwhile. */
  async update(login: Login): Promise<boolean> {
    const stored = await this.#stored()
    if (!stored) return false
    await this.#write(
      stored.store === 'file'
        ? { store: 'file', login }
        : sealed(login, stored.entry, await this.#sealingKey(stored.entry)),
    )
    return true
  }

  /** False if there was nothing to remove. */
  async remove(): Promise<boolean> {
    if (!existsSync(this.path)) return false
    const entry = await this.#entry()
    await removeFile(this.path)
    await this.#discard(entry)
    return true
  }

  async #stored(): Promise<Stored | undefined> {
    const value = await readPrivateJson(this.path)
    if (value === undefined) return undefined
    if (Newer.safeParse(value).success) {
      throw new Problem('version', `A newer pharo-relay wrote ${this.path}. Update pharo-relay.`)
    }
    const stored = Stored.safeParse(value).data
    if (!stored) throw this.#unreadable(`${this.path} is damaged`)
    return stored
  }

  #write(stored: Stored): Promise<void> {
    return writePrivateJson(this.path, { version: VERSION, ...stored })
  }

  /**
   * The keychain entry's name. Undefined for a damaged file, so that a new login can replace it.
   */
  async #entry(): Promise<string | undefined> {
    const stored = await this.#stored().catch((error) => {
      if (isProblem(error, 'version')) throw error
      return undefined
    })
    return stored?.store === 'keychain' ? stored.entry : undefined
  }

  /** A locked keychain may refuse to delete the key, which is harmless once its file is gone. */
  async #discard(entry: string | undefined): Promise<void> {
    if (entry) await this.#keychain.delete(entry).catch(() => {})
  }

  async #sealingKey(entry: string): Promise<string> {
    const key =
      this.#sealingKeys.get(entry) ??
      (await this.#keychain.get(entry).catch((error) => {
        throw this.#unreadable(`the keychain is locked or out of reach (${messageOf(error)})`)
      }))
    if (!key) throw this.#unreadable('its entry is gone from the keychain')
    this.#sealingKeys.set(entry, key)
    return key
  }

  #unreadable(cause: string): Problem {
    const remedy = `Put that right, or run \`pharo-relay login ${this.#provider}\` again.`
    return new Problem('storage', `Cannot read the ${this.#provider} login: ${cause}. ${remedy}`)
  }
}

function sealed(login: Login, entry: string, key: string): Stored {
  return { store: 'keychain', entry, sealed: seal(key, JSON.stringify(login)) }
}

function seal(key: string, text: string): string {
  const nonce = randomBytes(NONCE_BYTES)
  const cipher = createCipheriv(CIPHER, Buffer.from(key, 'base64'), nonce)
  const body = Buffer.concat([cipher.update(text), cipher.final()])
  return Buffer.concat([nonce, body, cipher.getAuthTag()]).toString('base64')
}

/** Undefined where the key is wrong or the text was changed. */
function unseal(key: string, sealed: string): string | undefined {
  const bytes = Buffer.from(sealed, 'base64')
  try {
    const nonce = bytes.subarray(0, NONCE_BYTES)
    const cipher = createDecipheriv(CIPHER, Buffer.from(key, 'base64'), nonce)
    cipher.setAuthTag(bytes.subarray(-TAG_BYTES))
    const body = cipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES))
    return Buffer.concat([body, cipher.final()]).toString()
  } catch {
    return undefined
  }
}
