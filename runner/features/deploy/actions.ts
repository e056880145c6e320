import { text } from 'node:stream/consumers'
import { invite } from '../../../shared/client/device/devices.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { createHome, machineName, openHome } from '../../cli/device.ts'
import { DIST } from '../../cli/service/relay.ts'
import { describeInvitation } from '../../cli/terminal/invitation.ts'
import type { Output } from '../../cli/terminal/output.ts'
import { canAsk, discardTypeAhead, typedLines } from '../../cli/terminal/question.ts'
import type { Home } from '../../home/home.ts'
import { lockHome } from '../../home/lock.ts'
import { loadDeployment, USUAL_NAME } from '../../hosting/deployment.ts'
import { membershipOf } from '../../hosting/membership.ts'
import { adoptRelay, type DeployOutcome, deployRelay } from './deploy.ts'
import { retryAfterReset } from './move.ts'
import { dryRunUpload } from './upload.ts'

interface DeployFlags {
  readonly name?: string
  readonly account?: string
  readonly url?: string
  readonly dryRun?: boolean
}

export async function deploy(context: Context, flags: DeployFlags): Promise<void> {
  if (flags.dryRun) return dryRun(context, flags)
  const { out } = context
  const { name: worker, account, url } = flags
  const home = await createHome(context)
  const moveOptions = {
    dist: DIST,
    name: machineName(),
    report: (message: string) => out.note(message),
  }
  const lock = await lockHome(home, 'deploy')
  try {
    const outcome = url
      ? await adoptRelay(home, url, () => readSecret(home), moveOptions)
      : await deployRelay(home, {
          ...moveOptions,
          worker,
          account,
          ask: canAsk() ? ask : undefined,
        })
    await announce(home, outcome, out)
  } catch (error) {
    out.note('Nothing is lost. Once the cause below is mended, run `deploy` again to go on.')
    throw error
  } finally {
    await lock.release()
  }
}

async function dryRun(context: Context, flags: DeployFlags): Promise<void> {
  const name = flags.name ?? (await loadDeployment(await openHome(context)))?.name ?? USUAL_NAME
  await dryRunUpload(DIST, name)
  const verdict = `The Worker ${name} is ready to deploy. Nothing was sent or changed.`
  context.out.result({ dryRun: true, name }, verdict)
}

async function* ask(prompt: string): AsyncGenerator<string> {
  await discardTypeAhead()
  yield* typedLines(prompt, new AbortController().signal)
}

/** Never an argument, which other users of the computer could see. */
async function readSecret(home: Home): Promise<string> {
  const given = process.env.RELAY_SECRET || (process.stdin.isTTY ? '' : await text(process.stdin))
  const secret = given.trim() || (await loadDeployment(home))?.secret
  if (secret) return secret
  const remedy = 'Put it in the environment as RELAY_SECRET, or pipe it to this command.'
  throw new Problem('invalid', `Claiming a relay needs its secret. ${remedy}`)
}

async function announce(home: Home, { url, topics }: DeployOutcome, out: Output): Promise<void> {
  const { bold, dim, green } = out.paint
  for (const id of topics?.movedOn ?? []) {
    out.note(`The relay has a history of its own for topic ${id}, and kept that.`)
  }
  const copied = topics?.copied.length ?? 0
  const membership = await membershipOf(home)
  const invitation = await retryAfterReset(() => invite(membership))
  const moved = `Topics brought along: ${copied}. Other devices must pair again.`
  const parts = [
    `${green('●')} ${bold(`Your relay is at ${url}`)}${topics ? `\n  ${moved}` : ''}`,
    describeInvitation(invitation, out.paint),
    dim('Agents run while `pharo-relay up` does. Start it, or restart it after an upgrade.'),
  ]
  out.result({ url, topics: copied, ...invitation }, parts.join('\n\n'))
}
