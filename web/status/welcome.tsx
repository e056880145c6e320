import type { VNode } from 'preact'
import { navigate, paths } from '../state/router.ts'
import { Button } from '../ui/button.tsx'
import { EmptyState } from '../ui/empty-state.tsx'

export function Welcome(): VNode {
  const start = (
    <Button variant="primary" icon="plus" onClick={() => navigate(paths.newTopic)}>
      Start a topic
    </Button>
  )
  return (
    <EmptyState icon="chat" title="What shall we work on?" action={start}>
      A topic is one agent on one job. Run several side by side; those that need you rise to the top
      of the list.
    </EmptyState>
  )
}

export function NotFound({ title }: { title: string }): VNode {
  const home = <Button onClick={() => navigate(paths.home)}>Show all topics</Button>
  return (
    <EmptyState icon="search" title={title} action={home}>
      It may have been deleted, or the address may be incomplete.
    </EmptyState>
  )
}
