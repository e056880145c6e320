import type { RelayClient } from '../../shared/client/relay-client.ts'
import type { TopicAddress } from '../../shared/client/topic/topic-client.ts'
import { mentionBeingTyped } from '../../shared/smalltalk/mentions.ts'
import type { CompletionSource } from '../completion/completion.ts'

export function mentionSource(client: RelayClient, { id, runner }: TopicAddress): CompletionSource {
  return {
    label: 'Classes and methods',
    typedAt: (text, caret) => mentionBeingTyped(text, caret)?.typed,
    async suggest(typed) {
      const mentions = await client.query(runner, 'completeMention', { topic: id, typed })
      // A class may go on with `>>`, so it gets no space.
      return mentions.map((text) => ({ text, final: text.includes('>>') }))
    },
  }
}
