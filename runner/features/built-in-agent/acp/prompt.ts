import type { ContentBlock } from '@agentclientprotocol/sdk/unstable'
import type { Request } from '../core/history.ts'

/** A prompt as the model reads it, with what it mentions set apart from what was typed. */
export function readPrompt(blocks: readonly ContentBlock[]): Request {
  const texts = blocks.filter(({ type }) => type !== 'image').map(textOf)
  const pictures = blocks
    .filter((block) => block.type === 'image')
    .map(({ mimeType, data }) => ({ mimeType, base64: data }))
  return { text: texts.join('\n\n'), ...(pictures.length > 0 && { pictures }) }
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
