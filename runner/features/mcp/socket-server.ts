import { createHash, randomBytes, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chmod, mkdtemp, rm } from 'node:fs/promises'
import { createServer, type Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'

const SECRET_CHARS = 64
const GREETING_TIMEOUT_MS = 30_000
/** macOS allows 104 bytes, and silently truncates a longer path. */
const MAX_SOCKET_PATH_BYTES = 100
const SOCKET_FILE = 'mcp.sock'

interface Route {
  readonly serve: (socket: Socket) => Promise<void>
  readonly closed: AbortSignal
}

/** A private local socket. Each client first sends a secret, which selects its handler. */
export class McpSocketServer {
  readonly #dataDir: string
  /** Keyed by the secret's hash, so that the time of a look-up reveals nothing. */
  readonly #routes = new Map<string, Route>()
  readonly #sockets = new Set<Socket>()
  readonly #server = createServer({ allowHalfOpen: true }, (socket) => void this.#accept(socket))
  #listening: Promise<string> | undefined
  #scratchDir: string | undefined

  constructor(dataDir: string) {
    this.#dataDir = dataDir
  }

  /** The socket's path. The first call starts listening. */
  address(): Promise<string> {
    this.#listening ??= this.#listen().catch((cause) => {
      this.#listening = undefined
      const remedy = `Check that you may write to ${this.#dataDir}.`
      const message = `Cannot open a socket for the MCP tools (${messageOf(cause)}). ${remedy}`
      throw new Problem('failed', message, { cause })
    })
    return this.#listening
  }

  /**
   * Returns a new secret for `serve`. When `closed` aborts, it expires and its clients are dropped.
   */
  addRoute(serve: Route['serve'], closed: AbortSignal): string {
    const secret = randomBytes(SECRET_CHARS / 2).toString('hex')
    if (!closed.aborted) this.#routes.set(hashOf(secret), { serve, closed })
    closed.addEventListener('abort', () => this.#routes.delete(hashOf(secret)))
    return secret
  }

  async close(): Promise<void> {
    await this.#listening?.catch(() => {})
    for (const socket of this.#sockets) socket.destroy()
    await new Promise((resolve) => this.#server.close(resolve))
    if (this.#scratchDir) await rm(this.#scratchDir, { recursive: true, force: true })
  }

  async #listen(): Promise<string> {
    if (process.platform === 'win32') return this.#listenAt(`\\\\.\\pipe\\pharo-${randomUUID()}`)
    const path = join(await this.#shortPrivateFolder(), SOCKET_FILE)
    // A home has one runner at a time, so a socket that is there was left by a dead one.
    await rm(path, { force: true })
    await this.#listenAt(path)
    await chmod(path, 0o600)
    return path
  }

  async #listenAt(path: string): Promise<string> {
    await once(this.#server.listen({ path }), 'listening')
    return path
  }

  async #shortPrivateFolder(): Promise<string> {
    const fits = (...folder: string[]): boolean =>
      Buffer.byteLength(join(...folder, SOCKET_FILE)) <= MAX_SOCKET_PATH_BYTES
    if (fits(this.#dataDir)) return this.#dataDir
    const parent = fits(tmpdir(), 'pharo-relay-XXXXXX') ? tmpdir() : '/tmp'
    this.#scratchDir ??= await mkdtemp(join(parent, 'pharo-relay-'))
    return this.#scratchDir
  }

  async #accept(socket: Socket): Promise<void> {
    const disconnect = (): void => void socket.destroy()
    this.#sockets.add(socket)
    socket.on('error', disconnect).on('close', () => this.#sockets.delete(socket))
    socket.setTimeout(GREETING_TIMEOUT_MS, disconnect)
    const route = this.#routes.get(hashOf(await readSecret(socket)))
    if (!route) return disconnect()
    socket.setTimeout(0)
    route.closed.addEventListener('abort', disconnect)
    await route.serve(socket).catch(disconnect)
    route.closed.removeEventListener('abort', disconnect)
    socket.end()
  }
}

/** Reads only the secret. Returns an empty string if the client disconnects first. */
function readSecret(socket: Socket): Promise<string> {
  return new Promise((resolve) => {
    const read = (): void => {
      const secret: Buffer | null = socket.read(SECRET_CHARS)
      if (!secret) return
      socket.off('readable', read)
      resolve(secret.toString())
    }
    const giveUp = (): void => resolve('')
    socket.on('readable', read).once('end', giveUp).once('close', giveUp)
  })
}

function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex')
}
