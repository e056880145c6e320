function isAppleTouchDevice(): boolean {
  // An iPad calls itself a Mac.
  return /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 0
}

/** Why this browser cannot get notifications, and what to do about it. Undefined if it can. */
export function whyUnavailable(): string | undefined {
  if (!isSecureContext) {
    return 'Notifications need an https address. Get one with `pharo-relay deploy`.'
  }
  if (!('serviceWorker' in navigator && 'PushManager' in window && 'Notification' in window)) {
    return isAppleTouchDevice()
      ? 'On an iPhone or iPad, only an installed app gets notifications, from iOS 16.4 on. Tap Share, then Add to Home Screen, and pair the app that appears there.'
      : 'This browser has no push notifications, or none in a private window. Try a normal window, or another browser.'
  }
  if (Notification.permission === 'denied') {
    return "Notifications are blocked for this site. Allow them in the browser's site settings, or in the system's settings for an installed app."
  }
  return undefined
}
