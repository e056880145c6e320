const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
] as const

export function ago(time: number): string {
  const elapsed = Date.now() - time
  const unit = UNITS.find(([, ms]) => elapsed >= ms)
  return unit ? `${Math.floor(elapsed / unit[1])} ${unit[0]} ago` : 'just now'
}
