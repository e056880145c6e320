import type { McpServer } from '../../agents/types.ts'
import { defineFeature, type RunnerContext, type RunnerHooks } from '../../core/feature.ts'
import { type ImageBinding, workFolderOf } from '../../image/binding.ts'
import type { Settings } from '../../settings/index.ts'
import { builtProgram } from '../../system/built-program.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { type SyncApi, sync } from '../sync/index.ts'
import { type UndoApi, undo } from '../undo/index.ts'
import { OwnCalls } from './calls.ts'
import { readMcpConfig } from './config.ts'
import { BRIDGE_COMMAND, BRIDGE_ENV, SERVER_NAMES, type ServerName } from './names.ts'
import { permissionFor } from './permissions.ts'
import { McpSocketServer } from './socket-server.ts'
import type { Tool, ToolContext } from './tool.ts'

export { readMcpConfig } from './config.ts'
export { SERVER_NAMES } from './names.ts'
export { confine } from './paths.ts'
export { described, type Tool, type ToolContext, text, tool } from './tool.ts'
export { sideOf } from './tools/inputs.ts'

/** Loads the tools that the server `pharo` has only in a topic. */
type TopicTools = () => Promise<Tool[]>

export interface McpApi {
  /** The private socket on which a topic's processes reach the runner. */
  readonly sockets: Pick<McpSocketServer, 'address' | 'addRoute'>
  addTools(topic: TopicContext, load: TopicTools): void
  /** What `take` returns is added to the result of the topic's next tool call. */
  setNews(topic: TopicContext, take: () => string | undefined): void
}

/** Gives each topic's agent our MCP servers and those of `mcp.json`. */
export const mcp = defineFeature({
  name: 'mcp',
  needs: { undo, sync },
  start: (runner, { undo, sync }) => hostTools(runner, undo, sync),
})

/** Runs all topics' tools in this process, where they share the image's queue and the sync state. */
function hostTools(
  { root, dataDir }: RunnerContext,
  undo: UndoApi,
  sync: SyncApi,
): RunnerHooks & { api: McpApi } {
  const added = new WeakMap<TopicContext, TopicTools[]>()
  const news = new WeakMap<TopicContext, () => string | undefined>()
  const sockets = new McpSocketServer(dataDir)

  function forTopic(topic: TopicContext, binding: ImageBinding): TopicFeature {
    const stopped = new AbortController()
    let turn: AbortSignal | undefined
    const secrets = new Map<ServerName, string>()
    const calls = new OwnCalls()

    async function context(): Promise<ToolContext> {
      const dir = await topic.directory()
      const folder = await workFolderOf(dir)
      return {
        dir,
        otherDirs: [],
        sync: {
          forFolder: (srcDir) => sync.forFolder(srcDir, binding).as(binding.authorIn(folder)),
        },
        image: () => binding.use(),
        packages: () => topic.card().packages,
        changedDefinitions: () => undo.changedDefinitions(topic),
        takeNews: () => news.get(topic)?.(),
        served: (tool, input, output) => calls.served(tool, input, output),
        get signal() {
          return turn ?? stopped.signal
        },
      }
    }

    async function addedTo(name: ServerName): Promise<Tool[]> {
      const loaders = name === 'pharo' ? (added.get(topic) ?? []) : []
      return (await Promise.all(loaders.map((load) => load()))).flat()
    }

    async function toolsOf(name: ServerName): Promise<[ServerName, Tool[]]> {
      const { TOOLS } = await import('./tools/index.ts')
      return [name, [...TOOLS[name], ...(await addedTo(name))]]
    }

    function openRoute(name: ServerName): string {
      const secret = sockets.addRoute(async (socket) => {
        // The SDK is slow to load, and a runner may never need it.
        const { serveTools } = await import('./server.ts')
        const extra = await addedTo(name)
        await serveTools([name], await context(), { input: socket, output: socket }, extra)
      }, stopped.signal)
      secrets.set(name, secret)
      return secret
    }

    return {
      async mcpServers(warn) {
        const { servers, names, warning } = await readMcpConfig(root)
        if (warning) warn(warning)
        const defaults = wantedServers(await topic.settings()).filter((name) => !names.has(name))
        calls.offer(
          new Map(await Promise.all(defaults.map(toolsOf))),
          servers.map(({ name }) => name),
        )
        const bridges = defaults.map(async (name) =>
          bridge(name, await sockets.address(), secrets.get(name) ?? openRoute(name)),
        )
        return [...(await Promise.all(bridges)), ...servers]
      },
      tools: {
        owns: (call) => calls.toolOf(call) !== undefined,
        describe: (call) => calls.describe(call),
        async permissionFor(call) {
          const tool = calls.toolOf(call)
          return tool && permissionFor(tool, topic)
        },
      },
      beforeTurn({ signal }) {
        turn = signal
      },
      turnEnded() {
        turn = undefined
      },
      stop: () => stopped.abort(),
    }
  }

  return {
    api: {
      sockets,
      setNews: (topic, take) => news.set(topic, take),
      addTools: (topic, load) => added.set(topic, [...(added.get(topic) ?? []), load]),
    },
    forTopic,
    close: () => sockets.close(),
  }
}

function wantedServers(settings: Settings): readonly ServerName[] {
  if (!settings.useDefaultMcpServers) return []
  return settings.usePluginMcpServers ? SERVER_NAMES : ['pharo']
}

function bridge(name: ServerName, address: string, secret: string): McpServer {
  return {
    name,
    type: 'stdio',
    command: process.execPath,
    args: [builtProgram('main'), BRIDGE_COMMAND],
    env: { [BRIDGE_ENV.address]: address, [BRIDGE_ENV.secret]: secret },
  }
}
