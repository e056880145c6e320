import type { Context } from '../cli/action.ts'
import { createHome } from '../cli/device.ts'
import type { StartOptions } from '../cli/options.ts'
import { watchExposure } from '../cli/service/exposure.ts'
import { runRelay } from '../cli/service/relay.ts'
import { runService } from '../cli/service/service.ts'
import { Output } from '../cli/terminal/output.ts'
import { remoteRelayOf } from '../hosting/serve/hosting.ts'
import { troubleOf } from '../system/log/trouble.ts'
import { startLog } from './log.ts'
import { runRunner } from './run-runner.ts'

/** For where nobody reads the output, and a supervisor may keep it. */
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

export function run(context: Context, options: StartOptions): Promise<void> {
  return runService(async (service) => {
    const home = await createHome(context)
    const log = startLog(service, home)
    const logged = new Unattended((text) => log({ event: 'warning', ...troubleOf(text) }))
    if (!(await remoteRelayOf(home))) await runRelay(service, home, options.port, logged)
    // The runner logs its own notes.
    await runRunner(service, home, options, new Unattended(() => {}), log)
    context.out.result({ connected: true }, 'The runner is connected.')
    watchExposure(options, logged, service.signal)
  })
}
