import { createCipheriv, createDecipheriv, createHash, randomBytes, scrypt } from 'node:crypto'
import { type FileHandle, open } from 'node:fs/promises'
import { deflateRawSync, inflateRawSync } from 'node:zlib'
import { Problem } from '../../../shared/protocol/problem.ts'
import { storageProblem } from '../../system/files/errors.ts'

/** The version of the file's layout, of its key derivation and of its records. */
const BACKUP_VERSION = 1

const MAGIC = 'pharo-relay backup '
const FIRST_LINE = Buffer.from(`${MAGIC}${BACKUP_VERSION}\n`)
const SCRYPT = { N: 2 ** 17, r: 8, p: 1, maxmem: 2 ** 28 }
const KEY_BYTES = 32
const SALT_BYTES = 16
const DIGEST_BYTES = 32
const HEADER_BYTES = FIRST_LINE.length + SALT_BYTES + KEY_BYTES + DIGEST_BYTES
const LENGTH_BYTES = 4
const NONCE_BYTES = 12
const TAG_BYTES = 16
const MAX_FRAME_BYTES = 64 * 1024 * 1024
/** Most records are small, so the file is written and read many records at a time. */
export const CHUNK_BYTES = 256 * 1024

/** The bytes of a file that holds `records`. Each is sealed with its position, and so is the end. */
export async function* sealRecords(
  passphrase: string,
  records: AsyncIterable<unknown>,
): AsyncGenerator<Buffer> {
  const salt = randomBytes(SALT_BYTES)
  const { key, proof } = await deriveKey(passphrase, salt)
  const header = Buffer.concat([FIRST_LINE, salt, proof])
  yield Buffer.concat([header, digest(header)])
  let position = 0
  for await (const record of records) {
    yield frame(key, position++, deflateRawSync(JSON.stringify(record), { level: 1 }))
  }
  yield frame(key, position, Buffer.alloc(0))
}

/** A file from `sealRecords`, which can be read any number of times, one record in memory. */
export class SealedFile {
  readonly #path: string
  readonly #key: Buffer

  private constructor(path: string, key: Buffer) {
    this.#path = path
    this.#key = key
  }

  /** Asks for the passphrase only once the file has proved to be a backup that we can read. */
  static async open(path: string, passphrase: () => Promise<string>): Promise<SealedFile> {
    const file = await openToRead(path)
    const header = await readAt(file, path, 0, HEADER_BYTES).finally(() => file.close())
    checkHeader(path, header)
    const saltEnd = FIRST_LINE.length + SALT_BYTES
    const salt = header.subarray(FIRST_LINE.length, saltEnd)
    const { key, proof } = await deriveKey(await passphrase(), salt)
    if (proof.equals(header.subarray(saltEnd, -DIGEST_BYTES))) return new SealedFile(path, key)
    const remedy = 'Give the one that the backup was made with.'
    throw new Problem('unauthorized', `That passphrase does not open ${path}. ${remedy}`)
  }

  async *records(): AsyncGenerator<unknown> {
    const path = this.#path
    const file = await openToRead(path)
    let offset = HEADER_BYTES
    let ahead: Buffer = Buffer.alloc(0)
    const take = async (length: number): Promise<Buffer> => {
      if (ahead.length < length) ahead = await readAt(file, path, offset, length + CHUNK_BYTES)
      if (ahead.length < length) throw cutShort(path)
      const bytes = ahead.subarray(0, length)
      ahead = ahead.subarray(length)
      offset += length
      return bytes
    }
    try {
      for (let position = 0; ; position++) {
        const start = offset
        const length = (await take(LENGTH_BYTES)).readUInt32BE()
        const plain = length <= MAX_FRAME_BYTES && unseal(this.#key, position, await take(length))
        if (!plain) throw damaged(path, `after byte ${start}`)
        if (plain.length === 0) break
        yield JSON.parse(inflateRawSync(plain, { maxOutputLength: MAX_FRAME_BYTES }).toString())
      }
      if ((await file.stat()).size !== offset) throw damaged(path, `after byte ${offset}`)
    } finally {
      await file.close()
    }
  }
}

function checkHeader(path: string, header: Buffer): void {
  const version = new RegExp(`^${MAGIC}(\\d+)\\s`).exec(header.toString('latin1'))?.[1]
  if (!version) {
    throw new Problem(
      'invalid',
      `${path} is not a backup. Give a file from \`pharo-relay backup\`.`,
    )
  }
  if (Number(version) > BACKUP_VERSION) {
    throw new Problem('version', `A newer pharo-relay wrote ${path}. Update to restore it.`)
  }
  if (header.length < HEADER_BYTES) throw cutShort(path)
  // Without this, a damaged salt would pass for a wrong passphrase.
  const intact = digest(header.subarray(0, -DIGEST_BYTES)).equals(header.subarray(-DIGEST_BYTES))
  if (!intact) throw damaged(path, 'in its header')
}

function deriveKey(passphrase: string, salt: Buffer): Promise<{ key: Buffer; proof: Buffer }> {
  return new Promise((resolve, reject) => {
    // Keyboards differ in how they compose accents.
    scrypt(passphrase.normalize(), salt, 2 * KEY_BYTES, SCRYPT, (error, bytes) => {
      if (error) reject(error)
      else resolve({ key: bytes.subarray(0, KEY_BYTES), proof: bytes.subarray(KEY_BYTES) })
    })
  })
}

function frame(key: Buffer, position: number, plain: Buffer): Buffer {
  const cipher = createCipheriv('aes-256-gcm', key, nonce(position))
  const length = Buffer.alloc(LENGTH_BYTES)
  length.writeUInt32BE(plain.length + TAG_BYTES)
  return Buffer.concat([length, cipher.update(plain), cipher.final(), cipher.getAuthTag()])
}

function unseal(key: Buffer, position: number, sealed: Buffer): Buffer | undefined {
  const cipher = createDecipheriv('aes-256-gcm', key, nonce(position), { authTagLength: TAG_BYTES })
  try {
    cipher.setAuthTag(sealed.subarray(-TAG_BYTES))
    return Buffer.concat([cipher.update(sealed.subarray(0, -TAG_BYTES)), cipher.final()])
  } catch {
    return undefined
  }
}

/** A counter is safe, since each file has a key of its own. */
function nonce(position: number): Buffer {
  const bytes = Buffer.alloc(NONCE_BYTES)
  bytes.writeUInt32BE(position)
  return bytes
}

function digest(bytes: Buffer): Buffer {
  return createHash('sha256').update(bytes).digest()
}

function openToRead(path: string): Promise<FileHandle> {
  return open(path).catch((cause) => {
    throw storageProblem('read', path, cause)
  })
}

async function readAt(file: FileHandle, path: string, at: number, size: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(size), 0, size, at).catch((cause) => {
    throw storageProblem('read', path, cause)
  })
  return buffer.subarray(0, bytesRead)
}

function cutShort(path: string): Problem {
  return new Problem('invalid', `${path} is cut short. Copy it again, or use another backup.`)
}

function damaged(path: string, where: string): Problem {
  return new Problem(
    'invalid',
    `${path} is damaged ${where}. Copy it again, or use another backup.`,
  )
}
