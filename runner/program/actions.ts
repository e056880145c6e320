import { invite } from '../../shared/client/device/devices.ts'
import { formatPairingLink, parsePairingLink } from '../../shared/crypto/pairing.ts'
import { createAgents } from '../agents/index.ts'
import type { Context } from '../cli/action.ts'
import { createHome, openHome } from '../cli/device.ts'
import {
  imageUrl,
  type LoopbackOptions,
  type RelayOptions,
  type StartOptions,
} from '../cli/options.ts'
import { imageDirectory, overlookedRoot } from '../cli/root.ts'
import { watchExposure } from '../cli/service/exposure.ts'
import { type OfferOptions, offerImages } from '../cli/service/offer-images.ts'
import { runRelay } from '../cli/service/relay.ts'
import { runService } from '../cli/service/service.ts'
import { openOnDesktop } from '../cli/terminal/browser.ts'
import { describeInvitation } from '../cli/terminal/invitation.ts'
import { LiveOutput } from '../cli/terminal/live-output.ts'
import { Output } from '../cli/terminal/output.ts'
import { table } from '../cli/terminal/table.ts'
import { indent, oneLine } from '../cli/terminal/text.ts'
import type { Home } from '../home/home.ts'
import { membershipOf } from '../hosting/membership.ts'
import { remoteRelayOf } from '../hosting/serve/hosting.ts'
import { faultOfProxy } from '../hosting/serve/public-url.ts'
import { readImages } from '../image/remembered.ts'
import { troubleOf } from '../system/log/trouble.ts'
import { runRunner, startLog } from './run-runner.ts'

interface UpOptions extends StartOptions, OfferOptions {
  readonly open: boolean
}

/** Keeps notes off standard error, which nobody reads and a service manager might store. */
class Unattended extends Output {
  readonly #note: (text: string) => void

  constructor(note: (text: string) => void) {
    super(true)
    this.#note = note
  }

  override note(text: string): void {
    this.#note(text)
  }
}

export function up(context: Context, options: UpOptions): Promise<void> {
  const out = new LiveOutput(context.out.json)
  const { bold, dim, green } = out.paint
  return runService(async (service) => {
    const home = await createHome(context)
    await offerImages(home, options, out, service.signal)
    const relay = (await remoteRelayOf(home))
      ? undefined
      : await out.during('Starting the relay…', runRelay(service, home, options, out))
    if (!relay) noteUnusedFlags(options, out)
    const publicUrl = relay?.publicUrl
    const { url, root } = await out.during(
      'Starting the runner…',
      runRunner(service, home, options, out),
    )
    const invitation = await invite(await membershipOf(home))
    const image = out.json ? '' : await describeImages(home, options)
    const facts = table([
      [dim('Relay'), url],
      ...(publicUrl ? [[dim('Public'), publicUrl]] : []),
      [dim('Root'), oneLine(root)],
      [dim('Image'), image],
      [dim('Agents'), oneLine(await installedAgents(root))],
    ])
    const text = [
      `${green('●')} ${bold('pharo-relay is up.')} ${dim('Ctrl-C stops it.')}`,
      indent(facts, '  '),
      describeInvitation(invitation, out.paint),
    ]
    out.result({ url, publicUrl, ...invitation }, text.join('\n\n'))
    if (options.open && !out.json) {
      openOnDesktop(publicUrl ? await directLink(home, url) : invitation.link)
    }
    const overlooked = await overlookedRoot(root, options)
    if (overlooked) out.note(overlooked)
    watchExposure(options, out, service.signal)
    const fault = publicUrl && (await faultOfProxy(publicUrl, url, service.signal))
    if (fault && !service.signal.aborted) out.note(fault)
  })
}

function noteUnusedFlags({ port, publicUrl }: RelayOptions, out: Output): void {
  for (const [flag, value] of Object.entries({ '--port': port, '--public-url': publicUrl })) {
    if (value === undefined) continue
    out.note(`This home belongs to a relay elsewhere, so ${flag} has no effect.`)
  }
}

/** A second link, for this computer's browser, so that the printed one is left for the phone. */
async function directLink(home: Home, url: string): Promise<string> {
  const { link } = await invite(await membershipOf(home))
  return formatPairingLink({ ...parsePairingLink(link), url })
}

async function describeImages(home: Home, options: UpOptions): Promise<string> {
  const names = (await readImages(await home.folder('runner'))).images.map(({ name }) => name)
  const url = imageUrl(options)
  const remembered = names.length > 0 && `${names.join(', ')} (see \`pharo-relay image list\`)`
  return [url && (await describeAttached(url)), remembered].filter(Boolean).join('; ') || 'none'
}

async function describeAttached(url: string): Promise<string> {
  return (await imageDirectory(url)) ? url : `none yet at ${url}; see \`pharo-relay doctor\``
}

async function installedAgents(root: string): Promise<string> {
  try {
    const agents = await createAgents({ root }).list()
    return agents.flatMap(({ name, installed }) => (installed ? [name] : [])).join(', ')
  } catch {
    return 'unknown: see `pharo-relay doctor`'
  }
}

export function serve(context: Context, options: RelayOptions): Promise<void> {
  const { out } = context
  return runService(async (service) => {
    const { url, publicUrl } = await runRelay(service, await createHome(context), options, out)
    const place = out.paint.cyan(url) + (publicUrl ? `, behind ${out.paint.cyan(publicUrl)}` : '')
    const next = 'Run agents with `pharo-relay runner`; add a browser with `pharo-relay pair`.'
    out.result({ url, publicUrl }, `The relay is running at ${place}\n${out.paint.dim(next)}`)
  })
}

export function runner(context: Context, options: LoopbackOptions): Promise<void> {
  const { out } = context
  return runService(async (service) => {
    const { url, root } = await runRunner(service, await openHome(context), options, out)
    const text = `The runner is connected to ${out.paint.cyan(url)}\nIts root is ${oneLine(root)}`
    out.result({ connected: true }, text)
    watchExposure(options, out, service.signal)
  })
}

export function runUnattended(context: Context, options: StartOptions): Promise<void> {
  return runService(async (service) => {
    const home = await createHome(context)
    const log = startLog(service, home)
    const logged = new Unattended((text) => log({ event: 'warning', ...troubleOf(text) }))
    if (!(await remoteRelayOf(home))) await runRelay(service, home, options, logged)
    // The runner logs its own notes.
    await runRunner(service, home, options, new Unattended(() => {}), log)
    context.out.result({ connected: true }, 'The runner is connected.')
    watchExposure(options, logged, service.signal)
  })
}
