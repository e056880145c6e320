// Times as people and agents write them. Node 20 has no Temporal, so a zone's clock is read with
// Intl. A "wall" time here is what that clock shows, held in a Date as if it were UTC.
import { Problem } from '../../protocol/problem.ts'
import { excerpt } from '../../support/text.ts'

const MINUTE_MS = 60_000
const DAY_MS = 24 * 60 * MINUTE_MS
const UNIT_MS: Record<string, number> = { d: DAY_MS, h: 60 * MINUTE_MS, m: MINUTE_MS, s: 1000 }
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ')
const WEEKDAYS = 'sun mon tue wed thu fri sat'.split(' ')

const DURATION =
  /^(?:\+|in )?((?:\d{1,6} ?(?:d|days?|h|hours?|m|mins?|minutes?|s|secs?|seconds?) ?)+)$/
const WITH_OFFSET = /^(\d{4}-\d\d-\d\d)[t ]\d\d:\d\d(:\d\d(\.\d+)?)?(z|[+-]\d\d:?\d\d)$/
const DAY_AND_CLOCK =
  /^(?:(.+?)(?:,? at |,? |(?<=\d)t))??(\d\d?)(?::([0-5]\d)(?::([0-5]\d))?)? ?([ap]m)?$/
const MONTH_AND_DAY = /^([a-z]{3})[a-z]* (\d\d?)(?:st|nd|rd|th)?(?:,? (\d{4}))?$/

/** A time that a user typed, which must be in the future. `zone` defaults to this device's. */
export function parseFutureTime(text: string, now: number, zone?: string): number {
  const at = readTime(text, now, zone)
  if (at === undefined) {
    const forms = '18:30, 6pm, "tomorrow 9:00", "2027-03-01 09:00" or "in 2h"'
    throw new Problem(
      'invalid',
      `"${excerpt(text, 60)}" is not a time in your time zone. Write it like ${forms}.`,
    )
  }
  if (at <= now)
    throw new Problem('invalid', `${describeTime(at, zone)} has passed. Give a later time.`)
  return at
}

/** The instant that `text` names. Without a full date, that is the next time that it comes round. */
export function readTime(text: string, now: number, zone?: string): number | undefined {
  const words = text.trim().toLowerCase().replace(/\s+/g, ' ')
  const duration = DURATION.exec(words)?.[1]
  if (duration) {
    const parts = [...duration.matchAll(/(\d+) ?([dhms])/g)]
    return parts.reduce(
      (at, [, count, unit = '']) => at + Number(count) * (UNIT_MS[unit] ?? 0),
      now,
    )
  }
  const date = WITH_OFFSET.exec(words)?.[1]
  if (date)
    return isoDay(date).length > 0 ? Date.parse(words.toUpperCase()) || undefined : undefined

  const [, day = '', hour, minute, second = 0, half] = DAY_AND_CLOCK.exec(words) ?? []
  const isHour = half ? Number(hour) >= 1 && Number(hour) <= 12 : minute && Number(hour) < 24
  if (!isHour) return undefined
  const hours = half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour)
  const clock = (hours * 60 + Number(minute ?? 0)) * MINUTE_MS + Number(second) * 1000
  const today = Math.floor(wallTime(now, zone) / DAY_MS) * DAY_MS
  const instants = daysNamed(day, today).flatMap((midnight) => instantsAt(midnight + clock, zone))
  return instants.find((at) => at > now) ?? instants.at(-1)
}

export function describeTime(at: number, timeZone?: string): string {
  const day = { weekday: 'short', day: 'numeric', month: 'short' } as const
  const year = new Date(at).getFullYear() === new Date().getFullYear() ? undefined : 'numeric'
  const clock = { hour: 'numeric', minute: '2-digit', timeZoneName: 'short' } as const
  return new Date(at).toLocaleString(undefined, { ...day, year, ...clock, timeZone })
}

/** The value of a `datetime-local` field for an instant. */
export function localValue(at: number): string {
  return new Date(wallTime(at, undefined)).toISOString().slice(0, 16)
}

/** The midnights that `day` may stand for, the earliest first. */
function daysNamed(day: string, today: number): number[] {
  const coming = Array.from({ length: 8 }, (_, index) => today + index * DAY_MS)
  if (day === '') return coming.slice(0, 2)
  if (day === 'today') return coming.slice(0, 1)
  if (day === 'tomorrow') return coming.slice(1, 2)
  const weekday = /^[a-z]+$/.test(day) ? WEEKDAYS.indexOf(day.slice(0, 3)) : -1
  if (weekday >= 0) return coming.filter((each) => new Date(each).getUTCDay() === weekday)
  const [, month, date = '', year] = MONTH_AND_DAY.exec(day) ?? []
  if (!month) return isoDay(day)
  const thisYear = new Date(today).getUTCFullYear()
  const rest = [MONTHS.indexOf(month) + 1, date].map((part) => String(part).padStart(2, '0'))
  return (year ? [year] : [thisYear, thisYear + 1]).flatMap((each) =>
    isoDay([each, ...rest].join('-')),
  )
}

/** Empty for a day that no calendar has, which Date would roll over into the next month. */
function isoDay(day: string): number[] {
  const midnight = new Date(`${day}T00:00Z`)
  return midnight.toJSON()?.slice(0, 10) === day ? [midnight.getTime()] : []
}

/** When the zone's clock shows `wall`: never in the hour that summer time skips, and twice in the one that it repeats. */
function instantsAt(wall: number, zone: string | undefined): number[] {
  const offsets = [wall - DAY_MS, wall + DAY_MS].map((near) => wallTime(near, zone) - near)
  return offsets.map((offset) => wall - offset).filter((at) => wallTime(at, zone) === wall)
}

function wallTime(at: number, timeZone: string | undefined): number {
  // Swedish dates are written as in ISO 8601.
  return Date.parse(`${new Date(at).toLocaleString('sv', { timeZone }).replace(' ', 'T')}Z`)
}
