import type { ReadonlySignal } from '@preact/signals-core'
import type { LinkState } from '../../shared/link/link.ts'
import { untilOrEnded } from '../../shared/link/waiting.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { reportOutages } from '../cli/connection.ts'
import { runnerName } from '../cli/device.ts'
import { imageUrl, type PlaceOptions } from '../cli/options.ts'
import { findRoot, rememberRoot } from '../cli/root.ts'
import type { Service } from '../cli/service/service.ts'
import type { Output } from '../cli/terminal/output.ts'
import { startRunner } from '../core/start.ts'
import { type Home, resolvePath } from '../home/home.ts'
import { lockHome } from '../home/lock.ts'
import { membershipOf } from '../hosting/membership.ts'
import { fileLog, type Log, logFileOf } from '../system/log/log.ts'
import { troubleOf } from '../system/log/trouble.ts'

/** Set by the build. */
declare const PHARO_RELAY_VERSION: string

/** Runs the home's runner for as long as the service does. Resolves once it is online. */
export async function runRunner(
  service: Service,
  home: Home,
  options: PlaceOptions & { readonly name?: string },
  out: Output,
  startedLog?: Log,
): Promise<{ url: string; root: string }> {
  const membership = await membershipOf(home)
  const log = startedLog ?? startLog(service, home)
  const lock = await lockHome(home, 'runner')
  service.onStop(lock.release)
  const root = await findRoot(home, options)
  const runner = await startRunner({
    membership,
    home: home.dir,
    dataDir: await home.folder('runner'),
    name: (await runnerName(home, options.name)) ?? membership.device.name,
    root,
    allowDirs: (options.allowDir ?? []).map(resolvePath),
    pharoUrl: imageUrl(options),
    prefersRemembered: options.isPharoGuessed,
    log,
    // The relay also stops a replaced runner, but too late to prevent a write that truncates a
    // journal.
    requireHome() {
      if (!lock.isTaken()) return
      const problem = new Problem('conflict', 'A newer runner has this home, so this one stops.')
      service.fail(problem)
      throw problem
    },
    report(message) {
      log({ event: 'warning', ...troubleOf(message) })
      out.note(message)
    },
  })
  service.onStop(() => runner.stop({ ownsJournals: lock.isHeld(), isReplaced: lock.isTaken() }))
  await rememberRoot(home, root)
  reportOutages(runner.state, out, service.signal)
  logLink(runner.state, log, service.signal)
  runner.state.subscribe((state) => {
    if (state.phase === 'ended') service.fail(state.problem)
  })
  await untilOrEnded(runner, () => runner.state.value.phase === 'online', service.signal)
  return { url: membership.url, root }
}

/** Opens the home's log, and writes there how the service starts and how it ends. */
export function startLog(service: Service, home: Home): Log {
  const log = fileLog(logFileOf(home.dir))
  log({ event: 'started', version: PHARO_RELAY_VERSION, node: process.version })
  process.on('uncaughtExceptionMonitor', (error) => log({ event: 'crashed', ...troubleOf(error) }))
  service.ended.then(
    () => log({ event: 'stopped' }),
    (error) => log({ event: 'failed', ...troubleOf(error) }),
  )
  return log
}

/** Logs one line for an outage, however often the link reconnects. */
function logLink(state: ReadonlySignal<LinkState>, log: Log, done: AbortSignal): void {
  let logged: LinkState['phase'] | undefined
  state.subscribe((now) => {
    if (done.aborted || now.phase === 'connecting' || now.phase === logged) return
    logged = now.phase
    log({ event: 'link', phase: now.phase, ...('problem' in now && troubleOf(now.problem)) })
  })
}
