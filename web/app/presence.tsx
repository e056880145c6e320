import type { VNode } from 'preact'
import type { RelayClient } from '../../shared/client/relay-client.ts'
import type { RunnerInfo } from '../../shared/client/workspace/workspace-view.ts'
import { isAnswering } from '../../shared/protocol/image.ts'
import { imagesOf, labelOf } from '../image/image-condition.ts'
import { useClient } from '../state/session.ts'

/** The state of the connection and of the runners, in one line. */
export function PresenceLine(): VNode {
  const { tone, text } = describePresence(useClient())
  return (
    <p class="presence" role="status" title={text}>
      <span class="dot" data-tone={tone} />
      <span class="presence-text">{text}</span>
    </p>
  )
}

function describeRunner(runner: RunnerInfo): string {
  const images = imagesOf(runner)
  const image =
    images.find(isAnswering) ?? images.find(({ state }) => state !== 'gone') ?? images[0]
  return image ? `${runner.name} · ${labelOf(image.state).toLowerCase()}` : runner.name
}

function describePresence({ state, runners }: RelayClient): { tone: string; text: string } {
  const { phase } = state.value
  if (phase === 'connecting') return { tone: 'muted', text: 'Connecting…' }
  if (phase !== 'online') return { tone: 'warning', text: 'Offline. Reconnecting…' }
  const present = runners.value.filter(({ online }) => online)
  const names = present.map((runner) => (present.length > 1 ? runner.name : describeRunner(runner)))
  if (names.length === 0) return { tone: 'warning', text: 'Connected · no runner online' }
  return { tone: 'success', text: `Connected to ${names.join(', ')}` }
}
