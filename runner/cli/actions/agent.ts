import { join } from 'node:path'
import { Readable, Writable } from 'node:stream'
import { ndJsonStream } from '@agentclientprotocol/sdk/unstable'
import { systemClock } from '../../../shared/support/clock.ts'
import { serveAgent } from '../../harness/acp/agent.ts'
import type { Harness } from '../../harness/acp/harness.ts'
import { evaluateTool } from '../../harness/evaluate/index.ts'
import { accessIn } from '../../harness/login/index.ts'
import { openCatalogue } from '../../harness/providers/index.ts'
import { SESSIONS_FOLDER } from '../../harness/sessions/stored-session.ts'
import { Home, locateHome } from '../../home/home.ts'
import { diskVolume } from '../../journal/volume.ts'
import { readSettings } from '../../settings/index.ts'
import type { Context } from '../action.ts'
import { imageUrl, type PlaceOptions } from '../options.ts'
import { findRoot } from '../root.ts'

interface AgentOptions extends PlaceOptions {
  readonly baseUrl?: string
  readonly model?: string
  readonly name?: string
}

export async function agent(context: Context, options: AgentOptions): Promise<void> {
  const home = await Home.create(locateHome(context.home))
  const dataDir = await home.folder('runner')
  const root = await findRoot(home, options)
  const { smalltalkBaseUrl, smalltalkModel } = await readSettings(root)
  // The setting names a model of the server in the settings, which another need not have.
  const model = options.model ?? (options.baseUrl ? undefined : smalltalkModel || undefined)
  const harness: Harness = {
    volume: diskVolume(join(dataDir, SESSIONS_FOLDER)),
    catalogue: openCatalogue({
      findAccess: accessIn({ home: home.dir }),
      baseUrl: options.baseUrl ?? smalltalkBaseUrl,
      model,
      cacheDir: join(dataDir, 'models'),
    }),
    tools: [evaluateTool({ url: imageUrl(options), home })],
    clock: systemClock,
    defaults: { model, agent: options.name },
    settings: () => readSettings(root),
  }
  if (process.stdin.isTTY) {
    context.out.note('Waiting for an ACP client on standard input. Ctrl-C ends this.')
  }
  const stream = ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin))
  await serveAgent(harness, stream)
}
