/** Calls `check` whenever a socket may have died unnoticed, or a dead network may be back. */
export function onWaking(check: () => void): void {
  const ifVisible = (): void => {
    if (!document.hidden) check()
  }
  for (const event of ['visibilitychange', 'resume']) document.addEventListener(event, ifVisible)
  // It also fires as a page loads, when checking would abandon the sockets that are connecting.
  addEventListener('pageshow', ({ persisted }) => persisted && ifVisible())
  for (const event of ['online', 'offline']) addEventListener(event, check)
  // A switch from Wi-Fi to mobile data fires no offline event. Only Chromium reports it.
  if ('connection' in navigator && navigator.connection instanceof EventTarget) {
    navigator.connection.addEventListener('change', check)
  }
}
