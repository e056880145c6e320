import { invite } from '../../../shared/client/device/devices.ts'
import { createAgents } from '../../agents/index.ts'
import { remoteRelayOf } from '../../hosting/serve/hosting.ts'
import type { Context } from '../action.ts'
import { createHome, membershipOf } from '../device.ts'
import type { LoopbackOptions } from '../options.ts'
import { watchExposure } from '../service/exposure.ts'
import { runRelay } from '../service/relay.ts'
import { runRunner } from '../service/runner.ts'
import { runService } from '../service/service.ts'
import { openOnDesktop } from '../terminal/browser.ts'
import { describeInvitation } from '../terminal/invitation.ts'
import { table } from '../terminal/table.ts'
import { indent, oneLine } from '../terminal/text.ts'

interface UpOptions extends LoopbackOptions {
  readonly port?: number
  readonly open: boolean
}

export function up(context: Context, options: UpOptions): Promise<void> {
  const { out } = context
  const { bold, dim, green } = out.paint
  return runService(async (service) => {
    const home = await createHome(context)
    if (!(await remoteRelayOf(home))) {
      await runRelay(service, home, options.port, out)
    } else if (options.port !== undefined) {
      out.note('This home belongs to a relay elsewhere, so --port has no effect.')
    }
    const { url, root } = await runRunner(service, home, options, out)
    const invitation = await invite(await membershipOf(home))
    const facts = table([
      [dim('Relay'), url],
      [dim('Root'), oneLine(root)],
      [dim('Agents'), oneLine(await installedAgents(root))],
    ])
    const text = [
      `${green('●')} ${bold('pharo-relay is up.')} ${dim('Ctrl-C stops it.')}`,
      indent(facts, '  '),
      describeInvitation(invitation, out.paint),
    ]
    out.result({ url, ...invitation }, text.join('\n\n'))
    if (options.open && !out.json) openOnDesktop(invitation.link)
    watchExposure(options, out, service.signal)
  })
}

async function installedAgents(root: string): Promise<string> {
  try {
    const agents = await createAgents({ root }).list()
    return agents.flatMap(({ name, installed }) => (installed ? [name] : [])).join(', ')
  } catch {
    return 'unknown: see `pharo-relay doctor`'
  }
}
