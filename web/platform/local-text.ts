/**
 * Drafts and preferences. They are in localStorage because its writes are synchronous, so the last
 * keystroke before a reload is kept.
 */
const PREFIX = 'pharo-relay/1/'

export function readLocal(key: string): string {
  try {
    return localStorage.getItem(PREFIX + key) ?? ''
  } catch {
    return ''
  }
}

export function writeLocal(key: string, text: string): void {
  try {
    if (text) localStorage.setItem(PREFIX + key, text)
    else localStorage.removeItem(PREFIX + key)
  } catch {
    // With storage full or blocked, the text still lasts as long as the page.
  }
}

/** Removes everything but the keys in `kept`. */
export function clearLocal(kept: readonly string[]): void {
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(PREFIX) && !kept.includes(key.slice(PREFIX.length)))
        localStorage.removeItem(key)
    }
  } catch {
    // Blocked storage holds nothing.
  }
}
