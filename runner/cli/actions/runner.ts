import type { Context } from '../action.ts'
import { openHome } from '../device.ts'
import type { LoopbackOptions } from '../options.ts'
import { watchExposure } from '../service/exposure.ts'
import { runRunner } from '../service/runner.ts'
import { runService } from '../service/service.ts'
import { oneLine } from '../terminal/text.ts'

export function runner(context: Context, options: LoopbackOptions): Promise<void> {
  const { out } = context
  return runService(async (service) => {
    const { url, root } = await runRunner(service, await openHome(context), options, out)
    const text = `The runner is connected to ${out.paint.cyan(url)}\nIts root is ${oneLine(root)}`
    out.result({ connected: true }, text)
    watchExposure(options, out, service.signal)
  })
}
