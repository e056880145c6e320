import * as z from 'zod/mini'
import { messageOf } from '../../../shared/protocol/problem.ts'
import type { ImageBinding } from '../../image/binding.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'

const PREFIX = '@debugger:'
const MENTION = new RegExp(`${PREFIX}[0-9a-f]{8}\\b`, 'g')

/** Names a debugger window in a prompt. "Ask agent" writes the same. */
export function mentionOf(window: string): string {
  return PREFIX + window
}

/** Takes over the process of each debugger window that a prompt mentions, and tells the agent. */
export function handOverFeature(
  topic: TopicContext,
  binding: ImageBinding,
  refreshDebuggers: () => Promise<unknown>,
): TopicFeature {
  async function takeOver(window: string): Promise<string> {
    const request = { op: 'handOver', window, topic: topic.id }
    const id = await (await binding.use()).ask('PharoRelayDesktop', request, z.nullable(z.string()))
    if (id) return id
    throw new Error(
      "Its window is no longer open in this topic's image, or its process has gone on.",
    )
  }

  return {
    async beforeTurn({ text, blocks, signal }) {
      for (const mention of new Set(text.match(MENTION))) {
        signal.throwIfAborted()
        const id = await takeOver(mention.slice(PREFIX.length)).catch((error) => {
          const warning = `${mention} was not handed over. ${messageOf(error)}`
          postNotice(topic.recorder, 'warning', warning)
          blocks.push({ type: 'text', text: warning })
        })
        if (!id) continue
        await refreshDebuggers()
        blocks.push({ type: 'text', text: introduction(mention, id) })
      }
    },
  }
}

function introduction(mention: string, id: string): string {
  return [
    `${mention} is a process that stopped in the user's own debugger. It is now suspended in debugger ${id}.`,
    'Look at it with pharo_debug. It is the live process, so do not run the code again to find it.',
  ].join(' ')
}
