import { pathToFileURL } from 'node:url'
import { attachmentKindOf, cutText } from '../../../shared/attachments/kind.ts'
import { formatSize } from '../../../shared/attachments/size.ts'
import { tokenOf } from '../../../shared/attachments/tokens.ts'
import { type Attachment, MAX_IMAGE_BYTES } from '../../../shared/protocol/attachment.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { decodeText, type TextEncoding } from '../../../shared/support/encoding.ts'
import type { PromptBlock } from '../../agents/types.ts'
import { defineFeature } from '../../core/feature.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { saveAttachment } from './folder.ts'

/** Gives the agent a prompt's files: text as text, images as images, and the rest as links. */
export const attachments = defineFeature({
  name: 'attachments',
  // A prompt's files follow the code that it mentions.
  after: ['mentions'],
  start: () => ({ forTopic: attachmentFeature }),
})

function attachmentFeature(topic: TopicContext): TopicFeature {
  async function asText(
    attachment: Attachment,
    bytes: Uint8Array,
    encoding: TextEncoding,
  ): Promise<PromptBlock> {
    const kept = cutText(bytes, encoding, (await topic.settings()).maxAttachmentSize)
    const whole = attachment.cutFrom ?? bytes.length
    const uri = `attachment:///${encodeURIComponent(attachment.name)}`
    const text = decodeText(kept, encoding)
    if (kept.length === whole) return { type: 'resource', uri, text }
    const cut = `${tokenOf(attachment)} was cut to the first ${formatSize(kept.length)} of ${formatSize(whole)}.`
    postNotice(topic.recorder, 'warning', `${cut} Raise \`maxAttachmentSize\` to send more.`)
    return { type: 'resource', uri, text: `${text}\n\n${cut} The rest was not sent.` }
  }

  async function blockFor(attachment: Attachment, signal: AbortSignal): Promise<PromptBlock> {
    const bytes = await topic.channel.readBlob(attachment.blob, signal)
    const kind = attachmentKindOf(bytes)
    if (kind.type === 'text') return asText(attachment, bytes, kind.encoding)
    const { mimeType } = kind
    const token = tokenOf(attachment)
    const path = await saveAttachment(await topic.directory(), attachment.name, bytes)
    const uri = pathToFileURL(path).href
    if (kind.type === 'image') {
      if (bytes.length <= MAX_IMAGE_BYTES) {
        return { type: 'image', uri, mimeType, base64: Buffer.from(bytes).toString('base64') }
      }
      // One image that a model refuses would fail every later turn of the session too.
      const tooLarge = `${token} is too large to send as an image, so the agent got its path.`
      postNotice(topic.recorder, 'warning', tooLarge)
    }
    const details = `${mimeType}, ${formatSize(bytes.length)}`
    return { type: 'text', text: `\n\n${token}(<${uri}>) (${details}) is saved at ${path}` }
  }

  return {
    async beforeTurn({ attachments = [], blocks, signal }) {
      for (const attachment of attachments) {
        try {
          blocks.push(await blockFor(attachment, signal))
        } catch (cause) {
          // An agent that went on without the file would act on half of what was asked.
          const message = `${tokenOf(attachment)} could not be given to the agent. ${messageOf(cause)}`
          throw new Problem('failed', message, { cause })
        }
      }
    },
  }
}
