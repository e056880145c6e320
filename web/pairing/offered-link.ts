import { signal } from '@preact/signals'

/** The pairing link that this page was opened with. It lives in memory only. */
export const offeredLink = signal('')

/** Takes the secret out of the address bar, and so out of bookmarks and the tab's history. */
export function watchForPairingLinks(): void {
  const take = (): void => {
    if (!location.hash.startsWith('#pair=')) return
    offeredLink.value = `${location.origin}/${location.hash}`
    history.replaceState(history.state, '', location.pathname)
  }
  addEventListener('hashchange', take)
  take()
}
