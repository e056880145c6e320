import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import type { PushMessage, PushSubscription } from '../../../shared/protocol/push.ts'
import { toUtf8 } from '../../../shared/support/bytes.ts'
import { encrypt } from './encryption.ts'
import type { Subscription } from './subscribers.ts'
import { type VapidKey, vapidAuthorization } from './vapid.ts'

/** `gone`: the subscription has ended. `later`: worth another try. `refused`: not worth one. */
export type Delivery =
  | { readonly outcome: 'sent' }
  | {
      readonly outcome: 'gone' | 'later' | 'refused'
      readonly reason: string
      readonly afterMs?: number
    }

const TIMEOUT_MS = 10_000
const KEPT_SECONDS = 24 * 60 * 60

/** Hands one message to a push service. */
export async function post(
  message: PushMessage,
  to: Subscription,
  key: VapidKey,
): Promise<Delivery> {
  const headers = {
    authorization: await vapidAuthorization(key, to.endpoint, to.contact),
    ttl: String(KEPT_SECONDS),
    urgency: message.type === 'clear' ? 'normal' : 'high',
    'content-encoding': 'aes128gcm',
    'content-type': 'application/octet-stream',
  }
  const attempt = async (padded: boolean): Promise<Response> => {
    const body = await encrypt(toUtf8(JSON.stringify(message)), to.keys, { padded })
    return request(to.endpoint, { method: 'POST', headers, body, redirect: 'manual' })
  }
  try {
    // Padding to the standard's 4,096 bytes hides the length, but not every service takes so much.
    const padded = await attempt(true)
    return deliveryOf(padded.status === 413 ? await attempt(false) : padded)
  } catch (error) {
    return { outcome: 'later', reason: `The push service did not answer (${messageOf(error)}).` }
  }
}

/** The timer of `AbortSignal.timeout` cannot be cleared, and keeps the object awake and billed. */
async function request(url: string, init: RequestInit): Promise<Response> {
  const timeout = new AbortController()
  const timer = setTimeout(() => timeout.abort(new Error('timed out')), TIMEOUT_MS)
  try {
    const response = await fetch(url, { ...init, signal: timeout.signal })
    await response.body?.cancel()
    return response
  } finally {
    clearTimeout(timer)
  }
}

/** Refuses keys that no message could be encrypted to. */
export async function checkKeys(subscription: PushSubscription): Promise<void> {
  try {
    await encrypt(new Uint8Array(), subscription.keys, { padded: false })
  } catch (cause) {
    const remedy = 'Turn notifications off and on again.'
    throw new Problem('invalid', `That subscription's keys are not usable. ${remedy}`, { cause })
  }
}

function deliveryOf({ ok, status, headers }: Response): Delivery {
  if (ok) return { outcome: 'sent' }
  if (status === 404 || status === 410) {
    const reason = `The push service has ended this subscription (${status}). Turn notifications on again.`
    return { outcome: 'gone', reason }
  }
  if (status === 408 || status === 429 || status >= 500) {
    const reason = `The push service is busy or down (${status}). Try again later.`
    return { outcome: 'later', reason, afterMs: waitOf(headers.get('retry-after') ?? '') }
  }
  const remedy = 'Turn notifications off and on again.'
  return {
    outcome: 'refused',
    reason: `The push service refused the message (${status}). ${remedy}`,
  }
}

/** Retry-After is a number of seconds or a date. */
function waitOf(header: string): number | undefined {
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()
  return Number.isNaN(wait) ? undefined : wait
}
