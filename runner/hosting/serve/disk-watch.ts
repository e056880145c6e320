import { statfs } from 'node:fs/promises'

const LOOK_EVERY_MS = 5_000
const FULL_UNDER_BYTES = 256 * 1024

/**
 * Reports a full disk, on which workerd only drops its sockets. Call the result to stop watching.
 */
export function watchDisk(dataDir: string, report: (message: string) => void): () => void {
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
