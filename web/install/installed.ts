export function isInstalled(): boolean {
  return (
    matchMedia('(display-mode: standalone)').matches ||
    ('standalone' in navigator && navigator.standalone === true)
  )
}

/** On iOS, an app on the Home Screen shares no storage with the browser that put it there. */
export function shouldInstallFirst(): boolean {
  const { userAgent, maxTouchPoints } = navigator
  // An iPad claims to be a Mac.
  const isIos = /iPhone|iPad/.test(userAgent) || (/Macintosh/.test(userAgent) && maxTouchPoints > 1)
  return isIos && !isInstalled()
}
