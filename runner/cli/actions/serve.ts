import type { Context } from '../action.ts'
import { createHome } from '../device.ts'
import { runRelay } from '../service/relay.ts'
import { runService } from '../service/service.ts'

export function serve(context: Context, { port }: { port?: number }): Promise<void> {
  const { out } = context
  return runService(async (service) => {
    const url = await runRelay(service, await createHome(context), port, out)
    const next = 'Run agents with `pharo-relay runner`; add a browser with `pharo-relay pair`.'
    out.result({ url }, `The relay is running at ${out.paint.cyan(url)}\n${out.paint.dim(next)}`)
  })
}
