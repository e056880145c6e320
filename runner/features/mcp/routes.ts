import { deferred } from '../../../shared/support/deferred.ts'
import type { McpServer } from '../../agents/types.ts'
import type { ImageBinding } from '../../image/binding.ts'
import { builtProgram } from '../../system/built-program.ts'
import type { TopicContext } from '../../topics/feature.ts'
import { BRIDGE_COMMAND, BRIDGE_ENV, type ServerName } from './names.ts'
import type { McpSocketServer } from './socket-server.ts'
import type { Tool, ToolContext } from './tool.ts'

/** The topic for which tools run. */
export interface ToolOwner {
  readonly topic: TopicContext
  readonly binding: ImageBinding
  context(): Promise<ToolContext>
}

/** Loads tools that the server `pharo` has only for a topic's agent. They await `owner` to run. */
export type TopicTools = (owner: Promise<ToolOwner>) => Promise<Tool[]>

/**
 * The routes by which an agent reaches our MCP servers. An agent lists the tools as its session
 * opens, which may be before its topic is made, so only calls wait until the routes are bound.
 */
export class ToolRoutes {
  readonly #sockets: McpSocketServer
  readonly #topicTools: readonly TopicTools[]
  readonly #secrets = new Map<ServerName, string>()
  readonly #owner = deferred<ToolOwner>()
  readonly #closed = new AbortController()

  constructor(sockets: McpSocketServer, topicTools: readonly TopicTools[]) {
    this.#sockets = sockets
    this.#topicTools = topicTools
  }

  bind(owner: ToolOwner): void {
    this.#owner.resolve(owner)
  }

  /** How an agent starts the server `name`. */
  async bridge(name: ServerName): Promise<McpServer> {
    const address = await this.#sockets.address()
    const secret = this.#secrets.get(name) ?? this.#open(name)
    return {
      name,
      type: 'stdio',
      command: process.execPath,
      args: [builtProgram('main'), BRIDGE_COMMAND],
      env: { [BRIDGE_ENV.address]: address, [BRIDGE_ENV.secret]: secret },
    }
  }

  async toolsOf(name: ServerName): Promise<[ServerName, Tool[]]> {
    const { TOOLS } = await import('./tools/index.ts')
    return [name, [...TOOLS[name], ...(await this.#addedTo(name))]]
  }

  close(): void {
    this.#closed.abort()
  }

  async #addedTo(name: ServerName): Promise<Tool[]> {
    const loaders = name === 'pharo' ? this.#topicTools : []
    return (await Promise.all(loaders.map((load) => load(this.#owner.promise)))).flat()
  }

  #open(name: ServerName): string {
    const secret = this.#sockets.addRoute(async (socket) => {
      // The SDK is slow to load, and a runner may never need it.
      const { serveTools } = await import('./server.ts')
      const extra = await this.#addedTo(name)
      const context = this.#owner.promise.then((owner) => owner.context())
      context.catch(() => socket.destroy())
      await serveTools([name], context, { input: socket, output: socket }, extra)
    }, this.#closed.signal)
    this.#secrets.set(name, secret)
    return secret
  }
}
