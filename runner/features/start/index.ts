import * as z from 'zod/mini'
import { titleFrom, UNTITLED } from '../../../shared/features/start/title.ts'
import { excerpt } from '../../../shared/support/text.ts'
import type { PromptBlock } from '../../agents/types.ts'
import { defineFeature } from '../../core/feature.ts'
import { amendCard } from '../../topics/card.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'

/** Holds the title that may still be replaced. After a rename, the card has another. */
const PROVISIONAL_KEY = 'title.provisional'

/** An agent's title that starts with this much of a prompt only repeats it. */
const ECHO_CHARS = 30

/** Titles a topic that was given no title: from its first prompt, and then once from its agent. */
export const start = defineFeature({
  name: 'start',
  start: () => ({ forTopic: titleFeature }),
})

function titleFeature({ recorder }: TopicContext): TopicFeature {
  /** The latest prompt as the agent got it, with whatever other features have added. */
  let given: readonly PromptBlock[] | undefined

  function provisional(): string | undefined {
    const title = recorder.local(PROVISIONAL_KEY, z.string())
    return title === recorder.head.card?.title ? title : undefined
  }

  return {
    created({ title, autoTitle }) {
      if (autoTitle) recorder.setLocal(PROVISIONAL_KEY, title)
    },
    recorded(entry) {
      if (entry.kind !== 'human' || provisional() !== UNTITLED) return
      const title = titleFrom(entry.text)
      amendCard(recorder, { title })
      recorder.setLocal(PROVISIONAL_KEY, title)
    },
    beforeTurn({ blocks }) {
      given = provisional() ? blocks : undefined
    },
    agentTitled(text) {
      const title = titleFrom(text)
      const current = provisional()
      if (!given || !current || title === UNTITLED) return
      const prompts = given.flatMap((block) => (block.type === 'text' ? block.text : []))
      if (title.includes(opening(current)) || repeats(text, prompts)) return
      amendCard(recorder, { title })
      recorder.setLocal(PROVISIONAL_KEY, undefined)
    },
  }
}

/** Claude Code and Codex use a prompt as the title until they have a better one. */
function repeats(title: string, prompts: readonly string[]): boolean {
  return prompts.some((prompt) => opening(prompt).startsWith(opening(title)))
}

function opening(text: string): string {
  return excerpt(text, ECHO_CHARS).replace(/(…|\.{3})$/, '')
}
