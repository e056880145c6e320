import { Problem } from './problem.ts'

const OBJECT_LIMIT = /Exceeded allowed (?:volume of )?([a-z ]+?) in Durable Objects free tier/i
/** Cloudflare's own page, in HTML for a browser and as one line for other clients. */
const WORKER_LIMIT = /\b1027\b|owner has reached their plan limits/
const TOO_MANY_REQUESTS = 429

/** The free-plan limit that a Durable Object's error tells of, if it does. */
export function quotaInError(message: string): Problem | undefined {
  const what = OBJECT_LIMIT.exec(message)?.[1]
  return what === undefined ? undefined : quotaProblem(what)
}

/** The same, for the answer that Cloudflare gives in place of the Worker. */
export function quotaInPage(status: number, text: string): Problem | undefined {
  const isLimit = status === TOO_MANY_REQUESTS && WORKER_LIMIT.test(text)
  return isLimit ? quotaProblem('requests') : undefined
}

function quotaProblem(what: string): Problem {
  const cause = `The relay has reached the daily limit of Cloudflare's free plan on ${what}.`
  const remedy =
    'Agents keep working, and all of it arrives after 00:00 UTC, or once you upgrade the plan.'
  return new Problem('quota', `${cause} ${remedy}`)
}
