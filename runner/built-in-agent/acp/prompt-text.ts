import type { ContentBlock } from '@agentclientprotocol/sdk/unstable'

/** A prompt as the model reads it, with what it mentions set apart from what was typed. */
export function promptText(blocks: readonly ContentBlock[]): string {
  return blocks.map(textOf).join('\n\n')
}

function textOf(block: ContentBlock): string {
  switch (block.type) {
    case 'text':
      return block.text
    case 'resource': {
      const { resource } = block
      if (!('text' in resource)) return `[Attached, and not readable as text: ${resource.uri}]`
      return `<resource uri=${JSON.stringify(resource.uri)}>\n${resource.text}\n</resource>`
    }
    case 'resource_link':
      return `[Attached: ${block.uri}]`
    default:
      return `[Attached, and not readable as text: ${block.type}]`
  }
}
