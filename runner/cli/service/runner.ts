import { untilOrEnded } from '../../../shared/client/reach.ts'
import { startRunner } from '../../core/start.ts'
import { type Home, resolvePath } from '../../home/home.ts'
import { lockHome } from '../../home/lock.ts'
import { reportOutages } from '../connection.ts'
import { membershipOf } from '../device.ts'
import { imageUrl, type PlaceOptions } from '../options.ts'
import { findRoot, rememberRoot } from '../root.ts'
import { runnerName } from '../runner-name.ts'
import type { Output } from '../terminal/output.ts'
import type { Service } from './service.ts'

/** Runs the home's runner for as long as the service does. Resolves once it is online. */
export async function runRunner(
  service: Service,
  home: Home,
  options: PlaceOptions & { readonly name?: string },
  out: Output,
): Promise<{ url: string; root: string }> {
  const membership = await membershipOf(home)
  service.onStop((await lockHome(home, 'runner')).release)
  const root = await findRoot(home, options)
  const runner = await startRunner({
    membership,
    dataDir: await home.folder('runner'),
    name: (await runnerName(home, options.name)) ?? membership.device.name,
    root,
    allowDirs: (options.allowDir ?? []).map(resolvePath),
    pharoUrl: imageUrl(options),
    report: (message) => out.note(message),
  })
  service.onStop(() => runner.stop())
  await rememberRoot(home, root)
  reportOutages(runner.state, out, service.signal)
  runner.state.subscribe((state) => {
    if (state.phase === 'ended') service.fail(state.problem)
  })
  await untilOrEnded(runner, () => runner.state.value.phase === 'online', service.signal)
  return { url: membership.url, root }
}
