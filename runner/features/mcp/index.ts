import { defineFeature, type RunnerContext, type RunnerHooks } from '../../core/feature.ts'
import { type ImageBinding, workFolderOf } from '../../image/binding.ts'
import type { Settings } from '../../settings/index.ts'
import type { DraftServers } from '../../topics/early-agents.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { type SyncApi, sync } from '../sync/index.ts'
import { type UndoApi, undo } from '../undo/index.ts'
import { OwnCalls } from './calls.ts'
import { readMcpConfig } from './config.ts'
import { SERVER_NAMES, type ServerName } from './names.ts'
import { permissionFor } from './permissions.ts'
import { ToolRoutes, type TopicTools } from './routes.ts'
import { McpSocketServer } from './socket-server.ts'
import type { ToolContext } from './tool.ts'

export { readMcpConfig } from './config.ts'
export { SERVER_NAMES } from './names.ts'
export { confine } from './paths.ts'
export { described, type Tool, type ToolContext, text, tool } from './tool.ts'
export { sideOf } from './tools/inputs.ts'

export interface McpApi {
  /** The private socket on which a topic's processes reach the runner. */
  readonly sockets: Pick<McpSocketServer, 'address' | 'addRoute'>
  addTools(load: TopicTools): void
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
  { root, dataDir, settings }: RunnerContext,
  undo: UndoApi,
  sync: SyncApi,
): RunnerHooks & { api: McpApi } {
  const added: TopicTools[] = []
  const news = new WeakMap<TopicContext, () => string | undefined>()
  const sockets = new McpSocketServer(dataDir)
  /** By a topic's id, what gives it the routes of an agent that was started for its draft. */
  const adopters = new Map<string, (routes: ToolRoutes) => void>()

  async function draftServers(): Promise<DraftServers> {
    const { servers, names } = await readMcpConfig(root)
    const defaults = wantedServers(await settings(), names)
    const routes = new ToolRoutes(sockets, added)
    const bridges = await Promise.all(defaults.map((name) => routes.bridge(name)))
    return {
      mcpServers: [...bridges, ...servers],
      giveTo(topic) {
        const adopt = adopters.get(topic)
        if (adopt) adopt(routes)
        else routes.close()
      },
      close: () => routes.close(),
    }
  }

  function forTopic(topic: TopicContext, binding: ImageBinding): TopicFeature {
    const stopped = new AbortController()
    let turn: AbortSignal | undefined
    const calls = new OwnCalls()
    const owner = { topic, binding, context }
    let routes = new ToolRoutes(sockets, added)
    routes.bind(owner)
    adopters.set(topic.id, (ofDraft) => {
      routes.close()
      routes = ofDraft
      routes.bind(owner)
    })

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

    return {
      async mcpServers(warn) {
        const { servers, names, warning } = await readMcpConfig(root)
        if (warning) warn(warning)
        const defaults = wantedServers(await topic.settings(), names)
        calls.offer(
          new Map(await Promise.all(defaults.map((name) => routes.toolsOf(name)))),
          servers.map(({ name }) => name),
        )
        const bridges = await Promise.all(defaults.map((name) => routes.bridge(name)))
        return [...bridges, ...servers]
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
      stop() {
        stopped.abort()
        routes.close()
        adopters.delete(topic.id)
      },
    }
  }

  return {
    api: {
      sockets,
      setNews: (topic, take) => news.set(topic, take),
      addTools: (load) => void added.push(load),
    },
    forTopic,
    draftServers,
    close: () => sockets.close(),
  }
}

/** A server of the user's takes the place of ours that has its name. */
function wantedServers(settings: Settings, usersOwn: ReadonlySet<string>): ServerName[] {
  if (!settings.useDefaultMcpServers) return []
  const ours: readonly ServerName[] = settings.usePluginMcpServers ? SERVER_NAMES : ['pharo']
  return ours.filter((name) => !usersOwn.has(name))
}
