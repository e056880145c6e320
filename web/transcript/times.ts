/** "14:32" today, and with the date on other days. */
export function timeOf(at: number): string {
  const date = new Date(at)
  const isToday = date.toDateString() === new Date().toDateString()
  const day = isToday ? {} : ({ month: 'short', day: 'numeric' } as const)
  return date.toLocaleString(undefined, { ...day, hour: 'numeric', minute: '2-digit' })
}

/** "8s", "2m 5s", "1h 20m". */
export function durationOf(ms: number): string {
  const seconds = Math.round(ms / 1000)
  const minutes = Math.floor(seconds / 60)
  if (minutes >= 60) return `${Math.floor(minutes / 60)}h ${minutes % 60}m`
  if (minutes > 0) return `${minutes}m ${seconds % 60}s`
  return ms < 1000 ? 'under 1s' : `${seconds}s`
}
