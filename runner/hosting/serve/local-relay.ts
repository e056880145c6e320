import { once } from 'node:events'
import { statfs } from 'node:fs/promises'
import { createServer } from 'node:net'
import { enrolFirstDevice } from '../../../shared/client/device/enrol.ts'
import { loadIdentity, saveIdentity } from '../../../shared/client/device/identity.ts'
import { randomSecret } from '../../../shared/crypto/secrets.ts'
import { isProblem, Problem } from '../../../shared/protocol/problem.ts'
import type { Home } from '../../home/home.ts'
import { lockHome } from '../../home/lock.ts'
import { nodePlatform } from '../../home/platform.ts'
import { hasCode } from '../../system/files/errors.ts'
import { checkDatabases } from './databases.ts'
import { loadHosting, orphanedPort, remoteRelayOf, saveHosting } from './hosting.ts'
import { LOOPBACK, portInUse, startWorkerd } from './workerd.ts'

const LOOK_EVERY_MS = 5_000
const FULL_UNDER_BYTES = 256 * 1024

const USUAL_PORT = 8787

export interface LocalRelayOptions {
  /** The folder that holds the built `worker` and `web`. */
  readonly dist: string
  /** If absent or 0, the port of the last start is used. */
  readonly port?: number
  /** The origin of the user's proxy, or false for none. If absent, that of the last start. */
  readonly publicUrl?: string | false
  /** What to call this home, when it becomes the first device. */
  readonly name: string
  report(message: string): void
  /**
   * Enrols the first device instead of this home. A restore uses it for the device in the backup.
   */
  enrol?(relay: { url: string; secret: string }): Promise<unknown>
}

export interface LocalRelay {
  readonly url: string
  readonly publicUrl: string | undefined
  /** Rejects if the relay ends without being asked to. */
  readonly crashed: Promise<never>
  stop(): Promise<void>
}

/** Serves the relay whose data is in `home`. The first start makes the home its first device. */
export async function startLocalRelay(home: Home, options: LocalRelayOptions): Promise<LocalRelay> {
  const remote = await remoteRelayOf(home)
  if (remote) {
    const remedy = 'Start `pharo-relay runner` here, or serve from another --home.'
    throw new Problem('conflict', `This home belongs to the relay at ${remote}. ${remedy}`)
  }
  const lock = await lockHome(home, 'relay')
  let stop = lock.release
  try {
    const kept = await loadHosting(home)
    const secret = kept?.secret ?? randomSecret()
    const port = await choosePort(options.port, kept?.port ?? (await orphanedPort(home)))
    const publicUrl = (options.publicUrl ?? kept?.publicUrl) || undefined
    const dataDir = await home.folder('relay')
    await checkDatabases(dataDir, options.report)
    const workerd = await startWorkerd({ dist: options.dist, dataDir, port, secret, publicUrl })
    const stopWatching = watchDisk(dataDir, options.report)
    stop = () => {
      stopWatching()
      return workerd.stop().finally(lock.release)
    }
    if (workerd.port !== kept?.port || publicUrl !== kept.publicUrl) {
      await saveHosting(home, { secret, port: workerd.port, publicUrl })
    }
    if (kept?.publicUrl && publicUrl !== kept.publicUrl) {
      const effect = 'Devices that paired there must pair again.'
      options.report(`The relay no longer answers at ${kept.publicUrl}. ${effect}`)
    }
    const url = `http://${LOOPBACK}:${workerd.port}`
    await belongTo(url, secret, home, options)
    return { url, publicUrl, crashed: workerd.crashed, stop }
  } catch (error) {
    await stop()
    throw error
  }
}

/** A browser keeps its keys by origin, so the port changes only when the user says so. */
async function choosePort(asked: number | undefined, kept: number | undefined): Promise<number> {
  const fixed = asked || kept
  if (!fixed) return asked === undefined && (await isFree(USUAL_PORT)) ? USUAL_PORT : 0
  if (await isFree(fixed)) return fixed
  throw portInUse(fixed)
}

async function isFree(port: number): Promise<boolean> {
  const server = createServer()
  try {
    await once(server.listen(port, LOOPBACK), 'listening')
  } catch (cause) {
    if (hasCode(cause, 'EADDRINUSE')) return false
    const message = `This user may not listen on port ${port}. Choose another with --port.`
    throw new Problem('forbidden', message, { cause })
  }
  await once(server.close(), 'close')
  return true
}

async function belongTo(
  url: string,
  secret: string,
  home: Home,
  { name, report, enrol }: LocalRelayOptions,
): Promise<void> {
  if (enrol) return void (await enrol({ url, secret }))
  const identity = await loadIdentity(home.store)
  if (!identity) {
    await enrolFirstDevice(nodePlatform(home), { url, secret, name }).catch((error) => {
      if (!isProblem(error, 'conflict')) throw error
      const cause = `${home.store.pathOf('identity')} is missing, and holds this relay's keys.`
      const remedy = 'Put back a copy, or use `pharo-relay restore` with a new --home.'
      throw new Problem('storage', `${cause} ${remedy}`)
    })
  } else if (identity.url !== url) {
    await saveIdentity(home.store, { ...identity, url })
    report(`The relay has moved from ${identity.url}. Other devices must pair again.`)
  }
}

/**
 * Reports a full disk, on which workerd only drops its sockets. Call the result to stop watching.
 */
function watchDisk(dataDir: string, report: (message: string) => void): () => void {
  let wasFull = false
  const look = async (): Promise<void> => {
    const { bavail, blocks, bsize } = await statfs(dataDir)
    // Some network file systems give no sizes at all.
    const isFull = blocks > 0 && bavail * bsize < FULL_UNDER_BYTES
    if (isFull && !wasFull) {
      report(`The disk of ${dataDir} is full. Free some space: what waits is then delivered.`)
    }
    wasFull = isFull
  }
  const timer = setInterval(() => look().catch(() => {}), LOOK_EVERY_MS).unref()
  return () => clearInterval(timer)
}
