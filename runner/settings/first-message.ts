import type { SlashCommand } from '../../shared/protocol/session.ts'
import type { TopicContext, TopicFeature } from '../topics/feature.ts'
import { DEFAULT_SETTINGS } from './index.ts'

/** Agents list their commands just after their session starts, or never. */
const COMMANDS_WAIT_MS = 250
const LOOK_MS = 10

const SLASH_COMMAND = /^\s*\/[\w:.-]+(\s|$)/

/** Puts `initialPromptSkill` before a conversation's first message. The transcript stays as typed. */
export function firstMessageFeature(topic: TopicContext): TopicFeature {
  return {
    async beforeTurn({ blocks, goal }) {
      const [first] = blocks
      if (!topic.agent.isFresh || first?.type !== 'text' || SLASH_COMMAND.test(first.text)) return
      const { initialPromptSkill, useCommandOnGoalSet } = await topic.settings()
      if (goal && useCommandOnGoalSet) return
      const skill =
        initialPromptSkill === DEFAULT_SETTINGS.initialPromptSkill
          ? asOffered(initialPromptSkill, await commandsOf(topic))
          : initialPromptSkill
      if (!skill || `${first.text} `.startsWith(`${skill} `)) return
      blocks[0] = { ...first, text: `${skill} ${first.text}` }
    },
  }
}

/** How this agent spells the skill: plain, under its plugin's name, or after Codex's `$`. */
function asOffered(skill: string, commands: readonly SlashCommand[]): string | undefined {
  const name = commands
    .map((command) => command.name)
    .find((each) => each.replace(/^(.*:|\$)/, '') === skill.slice(1))
  return name && (name.startsWith('$') ? name : `/${name}`)
}

async function commandsOf({ recorder, clock }: TopicContext): Promise<readonly SlashCommand[]> {
  for (let waited = 0; waited < COMMANDS_WAIT_MS; waited += LOOK_MS) {
    if (recorder.head.offer?.commands) break
    await new Promise<void>((resolve) => clock.after(LOOK_MS, resolve))
  }
  return recorder.head.offer?.commands ?? []
}
