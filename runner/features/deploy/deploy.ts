import { loadIdentity } from '../../../shared/client/device/identity.ts'
import { randomSecret } from '../../../shared/crypto/secrets.ts'
import { isProblem, Problem } from '../../../shared/protocol/problem.ts'
import type { Home } from '../../home/home.ts'
import {
  loadDeployment,
  saveDeployment,
  USUAL_NAME,
  workerNameOf,
} from '../../hosting/deployment.ts'
import { remoteRelayOf } from '../../hosting/serve/hosting.ts'
import { isLoopback } from '../../system/network/proxy.ts'
import type { TransferResult } from '../backup/index.ts'
import { chooseAccount, logIn, requireFreeName } from './account.ts'
import {
  type Destination,
  ensureMembership,
  type MoveOptions,
  moveHome,
  withRunnerStopped,
} from './move.ts'
import { ensureSubdomain, type Prompter } from './subdomain.ts'
import { uploadWorker } from './upload.ts'

/** A new workers.dev subdomain takes a few minutes to resolve. */
const PROPAGATION_MS = 5 * 60_000

export interface DeployOptions extends MoveOptions, Prompter {
  readonly worker?: string
  readonly account?: string
}

export interface DeployOutcome {
  readonly url: string
  /** Absent where the home had no other relay to bring topics from. */
  readonly topics?: TransferResult
}

/** Upgrades the relay that the home belongs to, or else deploys one and moves the home there. */
export async function deployRelay(home: Home, options: DeployOptions): Promise<DeployOutcome> {
  const current = await remoteRelayOf(home)
  const identity = await loadIdentity(home.store)
  const deployed = workerNameOf(current)
  const kept = await loadDeployment(home)
  if (current && !deployed && !kept && !options.worker) {
    const remedy = 'Upgrade it where it was deployed, or give --name to move to a new Worker.'
    throw new Problem('conflict', `This home belongs to the relay at ${current}. ${remedy}`)
  }
  const usual = deployed ?? kept?.name
  const name = options.worker ?? usual ?? USUAL_NAME

  if (!identity || !current || name !== usual) {
    return withRunnerStopped(home, options, async () => {
      const destination = await publish(home, name, options)
      const topics = await moveHome(home, destination, options).catch(suggestAnotherName)
      return { url: destination.url, topics }
    })
  }
  const destination = await publish(home, name, options)
  if (deployed && destination.url !== current) {
    const cause = `The Worker is now at ${destination.url}, but this home belongs to ${current}.`
    const remedy = `Choose that relay's account with --account, or move with --url ${destination.url}.`
    throw new Problem('conflict', `${cause} ${remedy}`)
  }
  await ensureMembership(home, identity, { ...destination, url: current }, options)
  return { url: current }
}

/** Moves the home to a relay that is already deployed. `askSecret` is called only if need be. */
export async function adoptRelay(
  home: Home,
  url: string,
  askSecret: () => Promise<string>,
  moveOptions: MoveOptions,
): Promise<DeployOutcome> {
  if (url.startsWith('http:') && !isLoopback(url)) {
    throw new Problem('invalid', `The secret would travel to ${url} unencrypted. Use https.`)
  }
  if ((await remoteRelayOf(home)) === url) return { url }
  return withRunnerStopped(home, moveOptions, async () => {
    const destination = { url, secret: await askSecret(), propagationMs: 0 }
    return { url, topics: await moveHome(home, destination, moveOptions) }
  })
}

async function publish(home: Home, name: string, options: DeployOptions): Promise<Destination> {
  const folder = await home.folder('deploy')
  const kept = await loadDeployment(home)
  const accounts = await logIn(folder, options.ask !== undefined)
  const account = chooseAccount(accounts, options.account ?? kept?.account)
  const isUpgrade = workerNameOf(await remoteRelayOf(home)) === name
  const isOwn = kept?.name === name ? kept.account === account.id : isUpgrade
  if (!isUpgrade || !isOwn) await ensureSubdomain(folder, account, options)
  if (!isOwn) await requireFreeName(folder, account, name)
  const deployment = { name, account: account.id, secret: kept?.secret ?? randomSecret() }
  // Saved first, so that a run that is cut off is resumed on the same Worker.
  await saveDeployment(home, deployment)
  options.report(`Deploying the Worker ${name} to the account ${account.name}.`)
  const url = await uploadWorker(options.dist, folder, deployment)
  return { url, secret: deployment.secret, propagationMs: PROPAGATION_MS }
}

function suggestAnotherName(cause: unknown): never {
  if (!isProblem(cause, 'conflict')) throw cause
  throw new Problem('conflict', `${cause.message} Or deploy a second one with --name.`, { cause })
}
