import { setTimeout as sleep } from 'node:timers/promises'
import * as z from 'zod/mini'
import { enrolFirstDevice, moveIdentity } from '../../../shared/client/device/enrol.ts'
import {
  type Identity,
  loadIdentity,
  saveIdentity,
} from '../../../shared/client/device/identity.ts'
import { Membership } from '../../../shared/client/device/membership.ts'
import { isProblem, Problem } from '../../../shared/protocol/problem.ts'
import type { Home } from '../../home/home.ts'
import { lockHome } from '../../home/lock.ts'
import { nodePlatform } from '../../home/platform.ts'
import { forgetHosting, loadHosting } from '../../hosting/serve/hosting.ts'
import { startLocalRelay } from '../../hosting/serve/local-relay.ts'
import { type TransferProgress, type TransferResult, transferTopics } from '../backup/index.ts'

const RETRY_MS = 2000
const RESET_PAUSES_MS = [250, 1000, 2000, 4000, 8000]

export interface Destination {
  readonly url: string
  readonly secret: string
  /** How long its address and its secret may take to propagate. */
  readonly propagationMs: number
}

export interface MoveOptions {
  /** The folder that holds the built `worker` and `web`. */
  readonly dist: string
  /** The device name to use if the home has not joined a relay yet. */
  readonly name: string
  report(message: string): void
}

/**
 * Runs `work` with the runner's lock held, so that no topic changes after it is copied, and with
 * the home's own relay running, if it has one.
 */
export async function withRunnerStopped<T>(
  home: Home,
  moveOptions: MoveOptions,
  work: () => Promise<T>,
): Promise<T> {
  const lock = await lockIdle(home, 'runner')
  try {
    if (!(await loadHosting(home))) return await work()
    await (await lockIdle(home, 'relay')).release()
    const relay = await startLocalRelay(home, moveOptions)
    return await work().finally(relay.stop)
  } finally {
    await lock.release()
  }
}

/**
 * Claims `destination` and copies the topics to it. The home changes only at the very end, and
 * each step is safe to repeat. Call it within `withRunnerStopped`.
 */
export async function moveHome(
  home: Home,
  destination: Destination,
  { name, report }: MoveOptions,
): Promise<TransferResult | undefined> {
  const platform = nodePlatform(home)
  const identity = await loadIdentity(home.store)
  if (!identity) {
    await retryUntilReachable(destination, report, () =>
      enrolFirstDevice(platform, { ...destination, name }),
    )
    return undefined
  }
  const source = new Membership(platform, identity)
  // A device may have been revoked since this home last connected, and only the old relay can say.
  await source.refreshKeys()
  const moved = await retryUntilReachable(destination, report, () =>
    moveIdentity(platform, { ...identity, keys: source.keyring.keys }, destination),
  )
  const result = await transferTopics(source, new Membership(platform, moved), counter(report))
  await saveIdentity(home.store, moved)
  // Last: a home that is cut off before this goes back to its local relay, and can move again.
  await forgetHosting(home)
  return result
}

/** After an upgrade. A Worker that was deleted comes back empty, and is claimed afresh. */
export async function ensureMembership(
  home: Home,
  identity: Identity,
  destination: Destination,
  { report }: MoveOptions,
): Promise<void> {
  const platform = nodePlatform(home)
  await retryUntilReachable(destination, report, async () => {
    try {
      await new Membership(platform, identity).api.call('GET', '/me', z.unknown())
    } catch (error) {
      if (!isProblem(error, 'unauthorized')) throw error
      await moveIdentity(platform, identity, destination)
      report('The relay was empty. `pharo-relay restore` brings topics back from a backup.')
    }
  })
}

/**
 * A deploy resets the relay's objects, at once or minutes later, which fails the calls
 * under way.
 */
export async function retryAfterReset<T>(attempt: () => Promise<T>): Promise<T> {
  for (const pause of RESET_PAUSES_MS) {
    try {
      return await attempt()
    } catch (error) {
      if (!isProblem(error, 'storage')) throw error
      await sleep(pause)
    }
  }
  return attempt()
}

async function retryUntilReachable<T>(
  { url, propagationMs }: Destination,
  report: MoveOptions['report'],
  attempt: () => Promise<T>,
): Promise<T> {
  const deadline = Date.now() + propagationMs
  for (let first = true; ; first = false) {
    try {
      return await retryAfterReset(attempt)
    } catch (error) {
      const early = (['offline', 'unauthorized', 'forbidden'] as const).some((code) =>
        isProblem(error, code),
      )
      if (!early || Date.now() >= deadline) throw error
      if (first) report(`Waiting for ${url}. A new address can take a few minutes.`)
      await sleep(RETRY_MS)
    }
  }
}

function lockIdle(home: Home, role: 'runner' | 'relay'): ReturnType<typeof lockHome> {
  return lockHome(home, role).catch((cause) => {
    if (!isProblem(cause, 'conflict')) throw cause
    const remedy = 'Stop `up`, `serve`, `runner` or the service in this home first.'
    throw new Problem('conflict', `Topics cannot move while their ${role} runs. ${remedy}`, {
      cause,
    })
  })
}

function counter(report: MoveOptions['report']): (progress: TransferProgress) => void {
  let told = 0
  return ({ done, total }) => {
    if (done > told) report(`Copied topic ${done} of ${total}.`)
    told = done
  }
}
