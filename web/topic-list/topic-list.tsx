import { refusalOf } from '../../shared/link/link.ts'
import './topic-list.css'
import type { VNode } from 'preact'
import { arrangeTopics } from '../../shared/client/workspace/arrange.ts'
import type { TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import { LazySlot } from '../slots/lazy-slot.ts'
import { navigate, path, paths } from '../state/router.ts'
import { listLoaded, useClient } from '../state/session.ts'
import { useAgentLabel } from '../status/agent-label.ts'
import { describeConflicts } from '../status/conflict-notice.tsx'
import { labelOf, TopicStatus } from '../status/topic-status.tsx'
import { Button } from '../ui/button.tsx'
import { EmptyState } from '../ui/empty-state.tsx'
import { ListRow } from '../ui/list-row.tsx'
import { arrange, arrangement } from './arrangement.ts'
import { ListControls } from './list-controls.tsx'

export function TopicList(): VNode {
  const client = useClient()
  const topics = client.topics.value
  if (topics.length > 0) return <ArrangedList topics={topics} />
  if (listLoaded.value) {
    const start = (
      <Button
        class="narrow-only"
        variant="primary"
        icon="plus"
        onClick={() => navigate(paths.newTopic)}
      >
        Start a topic
      </Button>
    )
    return (
      <EmptyState icon="list" title="No topics yet" action={start}>
        Start one to give an agent its first job.
      </EmptyState>
    )
  }
  if (client.state.value.phase === 'connecting') return <div class="topic-list" />
  return (
    <EmptyState
      icon="alert"
      title="The relay cannot be reached"
      action={<Button onClick={() => client.probe()}>Try now</Button>}
    >
      {refusalOf(client.state.value)?.message ??
        'Check the network, and that the relay is running.'}
    </EmptyState>
  )
}

function ArrangedList({ topics }: { topics: readonly TopicInfo[] }): VNode {
  const { filter = '', status } = arrangement.value
  const shown = arrangeTopics(topics, arrangement.value)
  return (
    <>
      <ListControls />
      <div class="topic-list">
        {status && (
          <Button variant="quiet" icon="close" onClick={() => arrange({ status: undefined })}>
            Only “{labelOf(status)}”
          </Button>
        )}
        {shown.length === 0 && (
          <p class="list-note hint">
            {status ? 'No topic matches. Clear the filter above.' : 'No title matches'}
          </p>
        )}
        <ul class="plain-list">
          {shown.map((topic) => (
            <TopicRow key={topic.id} topic={topic} />
          ))}
        </ul>
        {filter.trim() && <LazySlot name="searchResults" text={filter.trim()} />}
      </div>
    </>
  )
}

function TopicRow({ topic }: { topic: TopicInfo }): VNode {
  const href = paths.topic(topic.id)
  const agent = useAgentLabel(topic)
  const conflicts = topic.conflicts ? describeConflicts(topic.conflicts) : undefined
  return (
    <ListRow
      href={href}
      title={topic.title}
      at={topic.updatedAt}
      current={path.value.startsWith(href)}
    >
      <span class="meta">
        <TopicStatus topic={topic} />
        <span class="truncate">{topic.approvals[0]?.title ?? conflicts ?? agent}</span>
      </span>
    </ListRow>
  )
}
