import type { RelayClient } from '../../shared/client/relay-client.ts'
import type { TopicAddress } from '../../shared/client/topic/topic-client.ts'
import { pathBeingTyped, pathCandidates } from '../../shared/features/files/mentions.ts'
import { mentionBeingTyped } from '../../shared/smalltalk/mentions.ts'
import type { CompletionSource, Suggestion } from '../completion/completion.ts'

export function mentionSource(client: RelayClient, { id, runner }: TopicAddress): CompletionSource {
  return {
    label: 'Classes, methods and files',
    typedAt: (text, caret) => mentionBeingTyped(text, caret)?.typed ?? pathBeingTyped(text, caret),
    async suggest(typed) {
      const mentions = await client.query(runner, 'completeMention', {
        topic: id,
        typed,
        files: true,
      })
      // No space follows a class name, because `>>` may come next.
      return mentions.flatMap((text) => [
        { text, final: text.includes('>>') || pathCandidates(text).length > 0 },
        ...(text === typed ? waysIntoClass(text) : []),
      ])
    },
  }
}

/** Typing `>` takes two extra taps on a phone, so it is suggested. */
function waysIntoClass(mention: string): Suggestion[] {
  if (!/^@[A-Z]\w*$/.test(mention)) return []
  return [
    { text: `${mention}>>`, detail: 'Methods' },
    { text: `${mention} class>>`, detail: 'Class side' },
  ]
}
