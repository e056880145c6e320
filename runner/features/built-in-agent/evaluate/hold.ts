import { createHash } from 'node:crypto'
import type { Home } from '../../../home/home.ts'
import { awaitLock } from '../../../home/lock.ts'
import type { Release } from '../core/tool.ts'

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/

/** Waits until no other run, in any process of this home, holds the image at `url`. */
export async function holdImage(
  home: Pick<Home, 'folder'>,
  url: string,
  waiting: { signal: AbortSignal; onWait(): void },
): Promise<Release> {
  const { hostname, port } = new URL(url)
  const address = `${LOOPBACK.test(hostname) ? 'localhost' : hostname}:${port}`
  // The name becomes part of a socket's path, which must stay short.
  const name = createHash('sha256').update(address).digest('hex').slice(0, 12)
  const lock = await awaitLock(home, `image-${name}`, waiting)
  return () => lock.release()
}
