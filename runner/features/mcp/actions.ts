import { systemClock } from '../../../shared/support/clock.ts'
import type { Context } from '../../cli/action.ts'
import { imageUrl, type PlaceOptions } from '../../cli/options.ts'
import { findRoot } from '../../cli/root.ts'
import { Home, locateHome, resolvePath } from '../../home/home.ts'
import { readProjectDirs } from '../../home/projects.ts'
import { workFolderOf } from '../../image/binding.ts'
import { openImage } from '../../image/index.ts'
import { resolveLinks } from '../../topics/directories.ts'
import { Sync } from '../sync/index.ts'
import { SERVER_NAMES, type ServerName } from './names.ts'
import { serveTools } from './server.ts'
import type { ToolContext } from './tool.ts'

export async function runMcpServer(
  context: Context,
  options: PlaceOptions & { server?: ServerName },
): Promise<void> {
  const home = await Home.create(locateHome(context.home))
  // The runner's own, since a second record of what image and files agreed on would go stale.
  const dataDir = await home.folder('runner')
  const otherDirs = [
    await findRoot(home, options),
    ...(options.allowDir ?? []).map(resolvePath),
    ...(await readProjectDirs(dataDir)),
  ]
  const report = (message: string): void => context.out.note(message)
  if (process.stdin.isTTY) report('Waiting for an MCP client on standard input. Ctrl-C ends this.')

  const image = openImage({ url: imageUrl(options), clock: systemClock, report })
  const author = { kind: 'client', folder: await workFolderOf(process.cwd()) } as const
  const tools: ToolContext = {
    dir: await resolveLinks(process.cwd()),
    otherDirs,
    sync: { forFolder: (srcDir) => new Sync({ image, srcDir, dataDir, author }) },
    async image() {
      await image.refresh()
      return image.as(author)
    },
  }
  const servers = options.server ? [options.server] : SERVER_NAMES
  try {
    await serveTools(servers, tools, { input: process.stdin, output: process.stdout })
  } finally {
    image.close()
  }
}
