import type {
  McpServer as AcpMcpServer,
  AgentCapabilities,
  ContentBlock,
} from '@agentclientprotocol/sdk'
import type { McpServer, PromptBlock } from './types.ts'

export function toContentBlocks(
  blocks: readonly PromptBlock[],
  { promptCapabilities: takes }: AgentCapabilities,
): ContentBlock[] {
  // Gemini CLI drops an image from a prompt that also embeds a resource, and text suits every
  // agent.
  const embeds = takes?.embeddedContext && !blocks.some(({ type }) => type === 'image')
  return blocks.map((block) => toContentBlock(block, embeds === true, takes?.image === true))
}

function toContentBlock(block: PromptBlock, embeds: boolean, takesImages: boolean): ContentBlock {
  switch (block.type) {
    case 'text':
      return block
    case 'resource': {
      const { uri, text } = block
      if (embeds) return { type: 'resource', resource: { uri, text, mimeType: 'text/plain' } }
      return { type: 'text', text: `\n\nContents of ${uri}:\n${text}` }
    }
    case 'image': {
      const { uri, mimeType, base64: data } = block
      if (takesImages) return { type: 'image', mimeType, data }
      return { type: 'resource_link', uri, mimeType, name: uri.slice(uri.lastIndexOf('/') + 1) }
    }
  }
}

export function toMcpServers(
  servers: readonly McpServer[],
  { mcpCapabilities: takes }: AgentCapabilities,
): { taken: AcpMcpServer[]; refused: McpServer[] } {
  const refused = servers.filter(({ type }) => type !== 'stdio' && !takes?.[type])
  return { taken: servers.filter((server) => !refused.includes(server)).map(toMcpServer), refused }
}

function toMcpServer(server: McpServer): AcpMcpServer {
  if (server.type !== 'stdio') return { ...server, headers: toPairs(server.headers) }
  const { name, command, args, env, cwd } = server
  if (cwd === undefined) return { name, command, args: [...args], env: toPairs(env) }
  // ACP has no field for a directory. The user's words reach the shell as arguments, not as code.
  const inDirectory = ['-c', 'CDPATH= cd -- "$0" && exec "$@"', cwd, command, ...args]
  return { name, command: '/bin/sh', args: inDirectory, env: toPairs(env) }
}

function toPairs(values: Readonly<Record<string, string>>): { name: string; value: string }[] {
  return Object.entries(values).map(([name, value]) => ({ name, value }))
}
