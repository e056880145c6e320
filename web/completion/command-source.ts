import type { RelayClient } from '../../shared/client/relay-client.ts'
import type { TopicClient } from '../../shared/client/topic/topic-client.ts'
import type { SlashCommand } from '../../shared/protocol/session.ts'
import type { CompletionSource } from './completion.ts'

const AGENT_START_MS = 15_000

/** The agent's slash commands, which count only at the start of a prompt. */
export function commandSource(client: RelayClient, topic: TopicClient): CompletionSource {
  const offered = (): SlashCommand[] | undefined => topic.head.value.offer?.commands
  let connecting: Promise<unknown> | undefined

  /** An agent lists its commands only once it runs, so typing the first slash starts it. */
  function connect(): Promise<unknown> {
    const named = topic.until(offered, AbortSignal.timeout(AGENT_START_MS))
    return Promise.all([topic.control('connect', {}), named]).catch(() => {})
  }

  return {
    label: 'Commands',
    typedAt: (text, caret) => /^\/[^\s/]*$/.exec(text.slice(0, caret))?.[0],
    async suggest(typed) {
      if (!offered() && client.isRunnerOnline(topic.runner)) {
        connecting ??= connect()
        await connecting
      }
      const wanted = typed.slice(1).toLowerCase()
      const position = ({ name }: SlashCommand): number => name.toLowerCase().indexOf(wanted)
      return (offered() ?? [])
        .filter((command) => position(command) >= 0)
        .sort((a, b) => position(a) - position(b) || a.name.localeCompare(b.name))
        .map(({ name, description, hint }) => ({
          text: `/${name}`,
          detail: [hint, description].filter(Boolean).join(' · '),
          final: true,
        }))
    },
  }
}
