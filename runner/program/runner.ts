import type { Context } from '../cli/action.ts'
import { openHome } from '../cli/device.ts'
import type { LoopbackOptions } from '../cli/options.ts'
import { watchExposure } from '../cli/service/exposure.ts'
import { runService } from '../cli/service/service.ts'
import { oneLine } from '../cli/terminal/text.ts'
import { runRunner } from './run-runner.ts'

export function runner(context: Context, options: LoopbackOptions): Promise<void> {
  const { out } = context
  return runService(async (service) => {
    const { url, root } = await runRunner(service, await openHome(context), options, out)
    const text = `The runner is connected to ${out.paint.cyan(url)}\nIts root is ${oneLine(root)}`
    out.result({ connected: true }, text)
    watchExposure(options, out, service.signal)
  })
}
