import type { VNode } from 'preact'
import { isUnread, lastLineOf } from '../../shared/client/workspace/attention.ts'
import type { TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import { describePlace, groupByProject, headingOf } from '../../shared/features/inbox/projects.ts'
import { Slot } from '../slots/slot.tsx'
import { path, paths } from '../state/router.ts'
import { useAgentLabel } from '../status/agent-label.ts'
import { describeConflicts } from '../status/conflict-notice.tsx'
import { labelOf, TopicStatus } from '../status/topic-status.tsx'
import { Button } from '../ui/button.tsx'
import { Disclosure } from '../ui/disclosure.tsx'
import { ListRow } from '../ui/list-row.tsx'
import { arrange, arrangement, grouped, listedTopics } from './arrangement.ts'
import { ListControls } from './list-controls.tsx'

interface Props {
  topics: readonly TopicInfo[]
}

export function ArrangedList({ topics }: Props): VNode {
  const { filter = '', status } = arrangement.value
  const { inbox, archive } = listedTopics(topics)
  const Inbox = grouped.value ? Groups : Rows
  return (
    <>
      <ListControls />
      <div class="topic-list">
        {status && (
          <Button variant="quiet" icon="close" onClick={() => arrange({ status: undefined })}>
            Only “{labelOf(status)}”
          </Button>
        )}
        {inbox.length + archive.length === 0 && (
          <p class="list-note hint">
            {status ? 'No topic matches. Clear the filter above.' : 'No title matches'}
          </p>
        )}
        <Inbox topics={inbox} />
        {archive.length > 0 && (
          <Disclosure
            class="list-archive"
            summary={`Archived (${archive.length})`}
            openByDefault={filter.trim() !== ''}
          >
            <Rows topics={archive} />
          </Disclosure>
        )}
        {filter.trim() && <Slot name="searchResults" text={filter.trim()} />}
      </div>
    </>
  )
}

function Groups({ topics }: Props): VNode {
  const groups = groupByProject(topics)
  return (
    <>
      {groups.map((group) => (
        <section key={group.project?.dir ?? ''}>
          <h2 class="list-heading hint">{headingOf(group, groups)}</h2>
          <Rows topics={group.topics} />
        </section>
      ))}
    </>
  )
}

function Rows({ topics }: Props): VNode {
  return (
    <ul class="plain-list">
      {topics.map((topic) => (
        <TopicRow key={topic.id} topic={topic} />
      ))}
    </ul>
  )
}

function TopicRow({ topic }: { topic: TopicInfo }): VNode {
  const href = paths.topic(topic.id)
  const current = path.value.startsWith(href)
  const agent = useAgentLabel(topic)
  const conflicts = topic.conflicts ? describeConflicts(topic.conflicts) : undefined
  const line = topic.approvals[0]?.title ?? conflicts ?? lastLineOf(topic)
  const about = [topic.pinned && 'Pinned', describePlace(topic), agent].filter(Boolean).join(' · ')
  return (
    <ListRow href={href} title={topic.title} at={topic.updatedAt} current={current}>
      <span class="meta">
        <TopicStatus topic={topic} />
        <span class="truncate">{about}</span>
        {isUnread(topic) && !current && <span class="dot unread" role="img" aria-label="Unread" />}
      </span>
      {line && <span class="hint truncate">{line}</span>}
    </ListRow>
  )
}
