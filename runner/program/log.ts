import type { ReadonlySignal } from '@preact/signals-core'
import type { LinkState } from '../../shared/link/link.ts'
import type { Service } from '../cli/service/service.ts'
import type { Home } from '../home/home.ts'
import { fileLog, type Log, logFileOf } from '../system/log/log.ts'
import { troubleOf } from '../system/log/trouble.ts'

/** Set by the build. */
declare const PHARO_RELAY_VERSION: string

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

/** An outage is one line, however often the link dials. */
export function logLink(state: ReadonlySignal<LinkState>, log: Log, done: AbortSignal): void {
  let logged: LinkState['phase'] | undefined
  state.subscribe((now) => {
    if (done.aborted || now.phase === 'connecting' || now.phase === logged) return
    logged = now.phase
    log({ event: 'link', phase: now.phase, ...('problem' in now && troubleOf(now.problem)) })
  })
}
