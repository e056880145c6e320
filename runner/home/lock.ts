import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, readdirSync } from 'node:fs'
import { readdir, rm } from 'node:fs/promises'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import * as z from 'zod/mini'
import { Problem } from '../../shared/protocol/problem.ts'
import { hasCode } from '../system/files/errors.ts'
import { readPrivateJson, writePrivateJson } from '../system/files/private.ts'
import type { Home } from './home.ts'

export interface Lock {
  /** False once someone has deleted the lock file, which lets another process take the lock. */
  isHeld(): boolean
  /** Whether another process has taken the lock after its file was deleted. */
  isTaken(): boolean
  release(): Promise<void>
}

const ATTEMPTS = 5
const LONGEST_PAUSE_MS = 150
/** The shortest limit on the path of a Unix socket, which is macOS's. */
const SOCKET_PATH_BYTES = 103

const LockFile = z.object({ pid: z.int() })

/**
 * Takes one of a home's locks. Each process listens on its own local socket and writes a lock file.
 * It wins if no other lock file's socket answers. The system closes a dead process's socket, so a
 * lock is free as soon as its holder dies, even if the process id is reused.
 */
export async function lockHome(home: Home, role: 'runner' | 'relay' | 'deploy'): Promise<Lock> {
  const folder = await home.folder('locks')
  for (let attempt = 1; ; attempt++) {
    const outcome = await contend(folder, role)
    if ('release' in outcome) return outcome
    if (attempt === ATTEMPTS) {
      const cause = `A ${role} is already running in ${home.dir} (process ${outcome.pid}).`
      throw new Problem(
        'conflict',
        `${cause} Other commands work while it runs, and \`pharo-relay pair\` gives a new link. For a second one, give another --home.`,
      )
    }
    // Two processes that start together both back off. A random pause lets one of them win.
    await sleep(Math.random() * LONGEST_PAUSE_MS)
  }
}

/** Takes a lock as `lockHome` does, waiting for as long as others hold it. */
export async function awaitLock(
  home: Pick<Home, 'folder'>,
  role: string,
  { signal, onWait }: { signal: AbortSignal; onWait?: (() => void) | undefined },
): Promise<Lock> {
  const folder = await home.folder('locks')
  for (let attempt = 1; ; attempt++) {
    signal.throwIfAborted()
    // Checking first avoids writing a lock file at each try.
    const outcome = (await findRival(folder, role)) ?? (await contend(folder, role))
    if ('release' in outcome) return outcome
    if (attempt === 1) onWait?.()
    await sleep(Math.random() * LONGEST_PAUSE_MS)
  }
}

/** Whether a living process holds the lock. This creates no home. */
export async function isLocked(home: Pick<Home, 'dir'>, role: string): Promise<boolean> {
  const folder = join(home.dir, 'locks')
  return existsSync(folder) && (await findRival(folder, role)) !== undefined
}

/** Returns the lock, or the process that holds it. */
async function contend(folder: string, role: string): Promise<Lock | { pid: number }> {
  const name = `${role}-${randomBytes(8).toString('hex')}`
  const lock = await createLock(folder, role, name)
  const rival = await findRival(folder, role, name)
  if (!rival) return lock
  await lock.release()
  return rival
}

async function createLock(folder: string, role: string, name: string): Promise<Lock> {
  const server = createServer((socket) => socket.destroy()).unref()
  await once(server.listen(socketPath(folder, name)), 'listening')
  const lockFile = join(folder, `${name}.json`)
  await writePrivateJson(lockFile, { pid: process.pid }).catch((error) => {
    server.close()
    throw error
  })
  const isHeld = (): boolean => existsSync(lockFile)
  return {
    isHeld,
    isTaken: () =>
      !isHeld() && existsSync(folder) && readdirSync(folder).some((file) => lockNameOf(file, role)),
    async release() {
      server.close()
      await removeLockFile(folder, name)
    },
  }
}

async function findRival(
  folder: string,
  role: string,
  own?: string,
): Promise<{ pid: number } | undefined> {
  for (const file of await readdir(folder)) {
    const name = lockNameOf(file, role)
    if (!name || name === own) continue
    if (await answers(socketPath(folder, name))) {
      const lockFile = LockFile.safeParse(await readPrivateJson(join(folder, file))).data
      if (lockFile) return lockFile
    } else {
      await removeLockFile(folder, name)
    }
  }
  return undefined
}

function lockNameOf(file: string, role: string): string | undefined {
  return new RegExp(`^(${role}-\\w+)\\.json$`).exec(file)?.[1]
}

async function removeLockFile(folder: string, name: string): Promise<void> {
  await rm(join(folder, `${name}.json`), { force: true })
  if (process.platform !== 'win32') await rm(socketPath(folder, name), { force: true })
}

async function answers(path: string): Promise<boolean> {
  const socket = connect(path)
  try {
    await once(socket, 'connect')
    return true
  } catch (error) {
    // The holder is alive, but too busy to accept.
    return hasCode(error, 'EAGAIN')
  } finally {
    socket.destroy()
  }
}

function socketPath(folder: string, name: string): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\pharo-relay-${name}`
  const path = join(folder, name)
  // Not TMPDIR, which two contenders may see differently.
  return Buffer.byteLength(path) <= SOCKET_PATH_BYTES ? path : `/tmp/pharo-relay-${name}`
}
