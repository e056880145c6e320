import { signal } from '@preact/signals'

const MINUTE_MS = 60_000
const now = signal(Date.now())
setInterval(() => (now.value = Date.now()), MINUTE_MS)

/** "now", "5m", "3h", then the date. A component that calls this stays current. */
export function ageOf(time: number): string {
  const minutes = Math.floor((now.value - time) / MINUTE_MS)
  if (minutes < 1) return 'now'
  if (minutes < 60) return `${minutes}m`
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h`
  return new Date(time).toLocaleDateString(undefined, { month: 'short', day: 'numeric' })
}
