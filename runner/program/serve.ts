import type { Context } from '../cli/action.ts'
import { createHome } from '../cli/device.ts'
import { runRelay } from '../cli/service/relay.ts'
import { runService } from '../cli/service/service.ts'

export function serve(context: Context, { port }: { port?: number }): Promise<void> {
  const { out } = context
  return runService(async (service) => {
    const url = await runRelay(service, await createHome(context), port, out)
    const next = 'Run agents with `pharo-relay runner`; add a browser with `pharo-relay pair`.'
    out.result({ url }, `The relay is running at ${out.paint.cyan(url)}\n${out.paint.dim(next)}`)
  })
}
