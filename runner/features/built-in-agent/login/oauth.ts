import { createHash, randomBytes } from 'node:crypto'
import { messageOf, Problem } from '../../../../shared/protocol/problem.ts'
import { unlessAborted } from '../../../../shared/support/abort.ts'
import { type Clock, systemClock } from '../../../../shared/support/clock.ts'
import { beginAttempt, cancelAttempts, type LoginAttempt } from './attempt.ts'
import { type Callback, listenForCallback } from './callback.ts'
import { describeRefusal, LOG_IN_AGAIN, requestTokens } from './tokens.ts'
import type { Vault } from './vault.ts'

const LIMIT_MINUTES = 15
const CANCEL_POLL_MS = 200

export interface AccountOptions {
  readonly issuer: string
  readonly clientId: string
  readonly port: number
  /** Called with the link to open in the user's browser. */
  readonly show: (link: string) => void
  readonly clock?: Clock
}

/** OAuth's code flow with PKCE. Resolves as `Vault.save` does. */
export async function logInToAccount(
  vault: Vault,
  { issuer, clientId, port, show, clock = systemClock }: AccountOptions,
): Promise<string | undefined> {
  const verifier = randomBytes(32).toString('base64url')
  const state = randomBytes(32).toString('base64url')
  const callback = await listenForCallback(port, state)
  let outcome = 'pharo-relay is logged in. You can close this page.'
  let attempt: LoginAttempt | undefined
  try {
    attempt = await beginAttempt(vault)
    const query = new URLSearchParams({
      response_type: 'code',
      client_id: clientId,
      redirect_uri: callback.uri,
      scope: 'openid profile email offline_access',
      code_challenge: createHash('sha256').update(verifier).digest('base64url'),
      code_challenge_method: 'S256',
      state,
      id_token_add_organizations: 'true',
      originator: 'pharo-relay',
    })
    show(`${issuer}/oauth/authorize?${query}`)
    const grant = {
      grant_type: 'authorization_code',
      code: await waitForCode(callback, attempt, clock),
      redirect_uri: callback.uri,
      code_verifier: verifier,
    }
    const login = await requestTokens({ issuer, clientId }, grant, clock.now())
    return await vault.locked(async () => {
      if (attempt?.isCancelled()) throw cancelled()
      await cancelAttempts(vault)
      return vault.save(login)
    })
  } catch (error) {
    outcome = messageOf(error)
    throw error
  } finally {
    await callback.close(outcome)
    await attempt?.end()
  }
}

async function waitForCode(
  callback: Callback,
  attempt: LoginAttempt,
  clock: Clock,
): Promise<string> {
  const stop = new AbortController()
  const cancelLimit = clock.after(LIMIT_MINUTES * 60_000, () => {
    const cause = `The login was not finished within ${LIMIT_MINUTES} minutes.`
    stop.abort(new Problem('expired', `${cause} ${LOG_IN_AGAIN}`))
  })
  const poll = setInterval(() => attempt.isCancelled() && stop.abort(cancelled()), CANCEL_POLL_MS)
  try {
    const query = await unlessAborted(callback.query, stop.signal)
    const code = query.get('code')
    if (code) return code
    const reason = describeRefusal({ error: query.get('error') }) ?? 'no code came back'
    throw new Problem('unauthorized', `The login was refused (${reason}). ${LOG_IN_AGAIN}`)
  } finally {
    cancelLimit()
    clearInterval(poll)
  }
}

function cancelled(): Problem {
  return new Problem('conflict', 'A logout or another login called this login off. Log in again.')
}
