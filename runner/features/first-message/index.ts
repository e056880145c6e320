import type { SlashCommand } from '../../../shared/protocol/session.ts'
import { defineFeature } from '../../core/feature.ts'
import { DEFAULT_SETTINGS } from '../../settings/index.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'

const SLASH_COMMAND = /^\s*\/[\w:.-]+(\s|$)/

/** Puts `initialPromptSkill` before a conversation's first message. The transcript stays as typed. */
export const firstMessage = defineFeature({
  name: 'first-message',
  // Goals also add to the start of the text, and the skill must come first.
  after: ['goals'],
  start: () => ({ forTopic: firstMessageFeature }),
})

function firstMessageFeature(topic: TopicContext): TopicFeature {
  return {
    async beforeTurn({ blocks, goal }) {
      const [first] = blocks
      if (!topic.agent.isFresh || first?.type !== 'text' || SLASH_COMMAND.test(first.text)) return
      const { initialPromptSkill, useCommandOnGoalSet } = await topic.settings()
      if (goal && useCommandOnGoalSet) return
      const skill =
        initialPromptSkill === DEFAULT_SETTINGS.initialPromptSkill
          ? asOffered(initialPromptSkill, topic.recorder.head.offer?.commands ?? [])
          : initialPromptSkill
      if (!skill || `${first.text} `.startsWith(`${skill} `)) return
      blocks[0] = { ...first, text: `${skill} ${first.text}` }
    },
  }
}

/** Finds how this agent spells the skill: plain, under its plugin's name, or after Codex's `$`. */
function asOffered(skill: string, commands: readonly SlashCommand[]): string | undefined {
  const name = commands
    .map((command) => command.name)
    .find((each) => each.replace(/^(.*:|\$)/, '') === skill.slice(1))
  return name && (name.startsWith('$') ? name : `/${name}`)
}
