import './topic-list.css'
import type { VNode } from 'preact'
import { refusalOf } from '../../shared/link/link.ts'
import { navigate, paths } from '../state/router.ts'
import { listLoaded, useClient } from '../state/session.ts'
import { Button } from '../ui/button.tsx'
import { EmptyState } from '../ui/empty-state.tsx'
import { ArrangedList } from './arranged-list.tsx'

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
