import { pathToFileURL } from 'node:url'
import type { CodeRef } from '../../shared/protocol/image.ts'
import { messageOf } from '../../shared/protocol/problem.ts'
import { findMentions, formatMention, type Mention } from '../../shared/smalltalk/mentions.ts'
import type { PromptBlock } from '../agents/types.ts'
import type { ImageBinding } from '../image/binding.ts'
import { completeCode, MAX_COMPLETIONS } from '../image/library/complete.ts'
import { findSource } from '../image/library/library.ts'
import { fromImageOrFiles } from '../image/library/topic-libraries.ts'
import type { TopicContext, TopicFeature } from '../topics/feature.ts'
import { postNotice } from '../topics/notices.ts'
import type { ScreenshotFolder } from './screenshots/folder.ts'

const MAX_MENTIONS = 50

/** Sends the agent what a prompt mentions, and completes mentions as they are typed. */
export function mentionFeature(
  topic: TopicContext,
  binding: ImageBinding,
  screenshots: ScreenshotFolder,
): TopicFeature {
  async function resolve(mention: Mention): Promise<Exclude<PromptBlock, { type: 'text' }>> {
    if (mention.type === 'screenshot') {
      const found = await screenshots.read(mention.name)
      if (!found) throw new Error("It is not in the root's screenshots folder.")
      const uri = pathToFileURL(found.path).href
      return { type: 'image', uri, mimeType: 'image/png', base64: found.png.toString('base64') }
    }
    const source = await fromImageOrFiles(binding, await topic.directory(), (library) =>
      findSource(library, mention.ref),
    )
    if (source) return { type: 'resource', uri: uriOf(source.ref), text: source.tonel }
    throw new Error(
      binding.find()
        ? "It is neither in the image nor in the topic's Tonel files. Check its spelling and case."
        : "The topic's image is not answering, and it is not in the topic's Tonel files.",
    )
  }

  return {
    async beforeTurn({ text, blocks, signal }) {
      const mentions = findMentions(text)
      const warn = (message: string): void => postNotice(topic.recorder, 'warning', message)
      if (mentions.length > MAX_MENTIONS) warn(`Only the first ${MAX_MENTIONS} mentions were sent.`)
      if (mentions.length > 0 && binding.find()) await binding.use().catch(() => {})
      const sent = new Set<string>()
      for (const mention of mentions.slice(0, MAX_MENTIONS)) {
        signal.throwIfAborted()
        try {
          const block = await resolve(mention)
          // Two mentions can lead to one inherited method.
          if (!sent.has(block.uri)) blocks.push(block)
          sent.add(block.uri)
        } catch (error) {
          const name = mention.type === 'code' ? formatMention(mention.ref) : `@${mention.name}`
          warn(`${name} was not sent to the agent. ${messageOf(error)}`)
        }
      }
    },

    queries: {
      async completeMention({ typed }) {
        const code = await fromImageOrFiles(binding, await topic.directory(), async (library) => {
          const mentions = await completeCode(library, typed)
          return mentions.length > 0 ? mentions : undefined
        })
        const pictures = (await screenshots.names()).map((name) => `@${name}`)
        const all = [...(code ?? []), ...pictures.filter((mention) => mention.startsWith(typed))]
        return all.slice(0, MAX_COMPLETIONS)
      },
    },
  }
}

/** Not the interop server's address: an agent that fetched that would learn to go around the sync. */
function uriOf({ className, classSide, selector }: CodeRef): string {
  const steps = [className, classSide ? 'class' : undefined, selector]
  return `pharo:///${steps.flatMap((step) => (step ? encodeURIComponent(step) : [])).join('/')}`
}
