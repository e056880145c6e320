import { dataOf, type OpenRequest } from '../../push/shown.ts'
import { paths } from '../../state/paths.ts'

/** Brings up the page that shows the topic, else turns an open page to it, else opens one. */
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
