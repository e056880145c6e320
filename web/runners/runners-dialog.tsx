import './runners.css'
import type { VNode } from 'preact'
import type { RunnerInfo } from '../../shared/client/workspace/workspace-view.ts'
import { useRelayBlocker } from '../state/blockers.ts'
import { useClient } from '../state/session.ts'
import { Dialog } from '../ui/dialog.tsx'
import { Facts } from '../ui/facts.tsx'
import { Notice } from '../ui/notice.tsx'
import { describeImage } from './describe-image.ts'

export function RunnersDialog({ onClose }: { onClose(): void }): VNode {
  const runners = useClient().runners.value
  const blocker = useRelayBlocker()
  return (
    <Dialog title="Runners" onClose={onClose}>
      <div class="stack">
        {blocker && <Notice tone="warning">{`${blocker} The runners may have changed.`}</Notice>}
        {runners.map((runner) => (
          <RunnerCard key={runner.id} runner={runner} />
        ))}
        <Notice tone="muted">
          To add a computer, run `pharo-relay join LINK` on it with a pairing link, then
          `pharo-relay runner --name NAME`.
        </Notice>
      </div>
    </Dialog>
  )
}

function RunnerCard({ runner }: { runner: RunnerInfo }): VNode {
  const { id, name, online, root, agents } = runner
  const topics = useClient().topics.value.filter((topic) => topic.runner === id)
  const installed = agents.flatMap(({ label, installed }) => (installed ? [label] : []))
  return (
    <article class="card runner-card" aria-label={name}>
      <div class="runner-heading">
        <h3 class="truncate">{name}</h3>
        <span class="dot" data-tone={online ? 'success' : 'muted'} />
        {online ? 'Online' : 'Offline'}
      </div>
      <Facts
        facts={[
          ['Agents', installed.join(', ') || 'None installed'],
          ['Image', describeImage(runner)],
          ['Root', root],
          ['Topics', String(topics.length)],
        ]}
      />
    </article>
  )
}
