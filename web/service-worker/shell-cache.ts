import { BUILD_LOCK } from '../platform/build-lock.ts'

/** Filled in by the build. `entry` is the main script, whose name changes if any chunk does. */
declare const BUILD: { version: string; entry: string; files: string[] }

const PREFIX = 'shell/'
const CURRENT = PREFIX + BUILD.version

/** Caches the whole build or none of it, since a partial build would break when offline. */
export async function precache(): Promise<void> {
  const files = await Promise.all(
    BUILD.files.map(async (path) => [path, await obtain(path)] as const),
  )
  try {
    const cache = await caches.open(CURRENT)
    await Promise.all(files.map(([path, response]) => cache.put(path, response)))
  } catch {
    // If storage is full, the app loads from the network. Throwing would keep the old version
    // forever.
    await caches.delete(CURRENT).catch(() => false)
  }
}

export function cachedFile(path: string): Promise<Response | undefined> {
  return caches.match(path, { cacheName: CURRENT })
}

/** From any build, since an asset's name is a hash of its content. */
export function cachedAsset(path: string): Promise<Response | undefined> {
  return caches.match(path)
}

/**
 * A relay of 0.1.0 answers a missing asset with the app's page, which the browser then keeps for a
 * year under the asset's name. Asking again past the browser's cache replaces it.
 */
export async function fetchAsset(path: string): Promise<Response> {
  for (const cache of ['default', 'reload'] as const) {
    const response = await fetch(path, { cache })
    if (!response.headers.get('content-type')?.startsWith('text/html')) return response
    await response.body?.cancel()
  }
  return new Response(null, { status: 404 })
}

/** Keeps the builds that open tabs run, and the last, which a tab may be loading right now. */
export async function dropUnusedBuilds(): Promise<void> {
  const { held = [] } = await navigator.locks.query()
  const entries = held.flatMap(({ name }) =>
    name?.startsWith(BUILD_LOCK) ? [name.slice(BUILD_LOCK.length)] : [],
  )
  const earlier = (await caches.keys()).filter((key) => key.startsWith(PREFIX) && key !== CURRENT)
  for (const cacheName of earlier.slice(0, -1)) {
    const found = await Promise.all(entries.map((entry) => caches.match(entry, { cacheName })))
    if (!found.some(Boolean)) await caches.delete(cacheName)
  }
}

async function obtain(path: string): Promise<Response> {
  const kept = path.startsWith('/assets/') && (await cachedAsset(path).catch(() => undefined))
  if (kept) return kept
  const response = await (path.startsWith('/assets/')
    ? fetchAsset(path)
    : fetch(path, { cache: 'reload' }))
  // Read at once: an unread body holds on to one of the browser's few connections.
  const body = await response.blob()
  // If a deploy comes in between, the relay answers a missing file with the page of another build.
  const belongs =
    path === '/' ? (await body.text()).includes(BUILD.entry) : !body.type.startsWith('text/html')
  if (!response.ok || !belongs) throw new Error(`The relay did not serve this build's ${path}.`)
  return new Response(body, { headers: response.headers })
}
