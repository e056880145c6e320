import { scope } from './scope.ts'
import { cachedAsset, cachedFile, dropUnusedBuilds, fetchAsset, precache } from './shell-cache.ts'

const SECOND_ATTEMPT_MS = 1000

/** Serves the app from the device, so that it opens at once, and without a network. */
export function serveShell(): void {
  scope.addEventListener('install', (event) => {
    event.waitUntil(precache().then(takeOver))
  })
  scope.addEventListener('activate', (event) => {
    event.waitUntil(Promise.allSettled([scope.clients.claim(), dropUnusedBuilds()]))
  })
  scope.addEventListener('fetch', (event) => {
    const { request } = event
    const { origin, pathname } = new URL(request.url)
    if (request.method !== 'GET' || origin !== location.origin) return
    if (pathname.startsWith('/api/')) return
    const isAsset = pathname.startsWith('/assets/')
    const fetched = (): Promise<Response> => (isAsset ? fetchAsset(pathname) : fetch(request))
    const cached = isAsset
      ? cachedAsset(pathname)
      : cachedFile(request.mode === 'navigate' ? '/' : pathname)
    event.respondWith(cached.catch(() => undefined).then((found) => found ?? fetched()))
  })
}

/** Taking over at once is safe: open tabs keep their code, and their build keeps its cache. */
function takeOver(): Promise<void> {
  // Chromium stops the old worker first. A request that arrives meanwhile starts it again, and this
  // one is then left waiting, for up to five minutes, unless it asks once more.
  setTimeout(() => void scope.skipWaiting(), SECOND_ATTEMPT_MS)
  return scope.skipWaiting()
}
