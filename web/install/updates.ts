import { signal } from '@preact/signals'
import { BUILD_LOCK } from '../platform/build-lock.ts'

/** Whether a reload would start a newer version of the app. */
export const updateReady = signal(false)

/** Registers the service worker, and looks for a new version whenever the page wakes. */
export async function startServiceWorker(): Promise<void> {
  if (!('serviceWorker' in navigator)) return
  const entry = entryOf(document)
  void navigator.locks.request(BUILD_LOCK + entry, { mode: 'shared' }, () => new Promise(() => {}))
  navigator.serviceWorker.addEventListener('controllerchange', () => void compareBuilds(entry))
  document.addEventListener('visibilitychange', () => document.hidden || void checkForUpdate())
  // A new worker may have taken over while this page was loading. This comes first: `register` waits
  // for an update under way, and a request just as that ends would hold up the new worker.
  if (navigator.serviceWorker.controller) await compareBuilds(entry)
  // Where it is refused, as in some private windows, the app still works online.
  await navigator.serviceWorker.register('/sw.js').catch(() => undefined)
}

export async function checkForUpdate(): Promise<void> {
  try {
    await (await navigator.serviceWorker.getRegistration())?.update()
  } catch {
    // We are offline. The check runs again when the page wakes or reconnects.
  }
}

async function compareBuilds(running: string): Promise<void> {
  try {
    const page = await fetch('/')
    if (page.ok) updateReady.value = !(await page.text()).includes(running)
  } catch {
    // Neither the cache nor the relay has a page to compare with.
  }
}

function entryOf(page: Document): string {
  return page.querySelector('script[type="module"]')?.getAttribute('src') ?? ''
}
