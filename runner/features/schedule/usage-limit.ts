import { readTime } from '../../../shared/features/schedule/time.ts'

const NAMES_A_LIMIT = /\b(limit|quota|usage)\b/i

/** Older versions of Claude Code end their message with the reset in Unix seconds. */
const UNIX_RESET = /limit reached\|(\d{10})\b/i

/**
 * Claude Code: "resets 3pm (Europe/Paris)". Codex: "try again at Apr 23rd, 2027 10:42 AM", in the
 * machine's own zone, or "try again in 2 hours 5 minutes".
 */
const RESET = /\b(?:resets?|try again) (?:at |on |in |after )?([\w:, ]{1,60})(?:\(([\w/+-]+)\))?/i

/** When a usage limit resets, if `failure` is about one and says so. */
export function resetIn(failure: string, now: number): number | undefined {
  if (!NAMES_A_LIMIT.test(failure)) return undefined
  const at = namedTime(failure.replace(/\s+/g, ' '), now)
  return at !== undefined && at > now ? at : undefined
}

function namedTime(failure: string, now: number): number | undefined {
  const seconds = UNIX_RESET.exec(failure)?.[1]
  if (seconds) return Number(seconds) * 1000
  const [, time, zone] = RESET.exec(failure) ?? []
  try {
    return time ? readTime(time, now, zone) : undefined
  } catch {
    // Intl does not know the zone, so the time cannot be told.
    return undefined
  }
}
