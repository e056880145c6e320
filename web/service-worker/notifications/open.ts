import { dataOf, type OpenRequest } from '../../push/shown.ts'
import { paths } from '../../state/paths.ts'

/** Focuses a page that shows the topic. Failing that, navigates an open page or opens a new one. */
export async function openTopicOf(
  { clients }: ServiceWorkerGlobalScope,
  notification: Notification,
): Promise<void> {
  const { topic } = dataOf(notification)
  const path = topic ? paths.topic(topic) : paths.home
  const pages = await clients.matchAll({ type: 'window', includeUncontrolled: true })
  // Browsers list the most recently focused first.
  const page = pages.find(({ url }) => new URL(url).pathname === path) ?? pages[0]
  if (!page) return void (await clients.openWindow(path))
  // Unlike `navigate`, a message does not reload the page.
  if (topic) page.postMessage({ type: 'openPath', path } satisfies OpenRequest)
  await page.focus().catch(() => clients.openWindow(path))
}
