import { join } from 'node:path'
import { Readable, Writable } from 'node:stream'
import { ndJsonStream } from '@agentclientprotocol/sdk/unstable'
import type { Command } from 'commander'
import { ChangeAuthor } from '../../../shared/features/sync/schema.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { parseJson } from '../../../shared/support/text.ts'
import type { Context } from '../../cli/action.ts'
import { imageUrl, type PlaceOptions } from '../../cli/options.ts'
import { findRoot } from '../../cli/root.ts'
import { Home, locateHome } from '../../home/home.ts'
import { workFolderOf } from '../../image/binding.ts'
import { IMAGE_ROUTE_VARIABLE, ImageRoute } from '../../image/locate.ts'
import { readSettings } from '../../settings/index.ts'
import { diskVolume } from '../../topics/journal/volume.ts'
import { compareUnsynced } from '../results/index.ts'
import { serveAgent } from './acp/agent.ts'
import type { AgentDeps } from './acp/deps.ts'
import { evaluateTool } from './evaluate/index.ts'
import { accessIn } from './login/access.ts'
import { openCatalogue } from './providers/catalogue.ts'
import { SESSIONS_FOLDER } from './store/stored-session.ts'

interface AgentOptions extends PlaceOptions {
  readonly baseUrl?: string
  readonly model?: string
  readonly name?: string
}

export async function agent(
  context: Context,
  options: AgentOptions,
  command: Command,
): Promise<void> {
  const home = await Home.create(locateHome(context.home))
  const dataDir = await home.folder('runner')
  const root = await findRoot(home, options)
  const { smalltalkBaseUrl, smalltalkModel } = await readSettings(root)
  // The configured model belongs to the configured server, and another server may not have it.
  const model = options.model ?? (options.baseUrl ? undefined : smalltalkModel || undefined)
  const deps: AgentDeps = {
    volume: diskVolume(join(dataDir, SESSIONS_FOLDER)),
    catalogue: openCatalogue({
      findAccess: accessIn({ home: home.dir }),
      baseUrl: options.baseUrl ?? smalltalkBaseUrl,
      model,
      cacheDir: join(dataDir, 'models'),
    }),
    tools: [
      evaluateTool({
        url: imageUrl(options),
        route: command.getOptionValueSource('pharo') === 'cli' ? undefined : routeToRunner(),
        home,
        author: await authorOfChanges(),
        compare: compareUnsynced,
      }),
    ],
    clock: systemClock,
    defaults: { model, agent: options.name },
    settings: () => readSettings(root),
  }
  if (process.stdin.isTTY) {
    context.out.note('Waiting for an ACP client on standard input. Ctrl-C ends this.')
  }
  const stream = ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin))
  await serveAgent(deps, stream)
}

function routeToRunner(): ImageRoute | undefined {
  return ImageRoute.safeParse(parseJson(process.env[IMAGE_ROUTE_VARIABLE] ?? '')).data
}

/** The topic that a runner names in the environment, or else a client working in this folder. */
async function authorOfChanges(): Promise<ChangeAuthor> {
  const folder = await workFolderOf(process.cwd())
  const topic = Object(parseJson(process.env.PHARO_RELAY_TOPIC ?? ''))
  const named = ChangeAuthor.safeParse({ ...topic, kind: 'topic', folder })
  return named.data ?? { kind: 'client', folder }
}
