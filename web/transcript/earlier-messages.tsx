import type { Signal } from '@preact/signals'
import type { VNode } from 'preact'
import { useOpenTopic } from '../state/open-topic.ts'
import { useClient } from '../state/session.ts'
import { useRunnerReturn } from '../state/use-runner-return.ts'
import { Activity } from '../ui/activity.tsx'
import { Button } from '../ui/button.tsx'
import { Notice } from '../ui/notice.tsx'

/** Stands in for the messages that are not loaded yet. Clearing `failure` has them asked for again. */
export function EarlierMessages({ failure }: { failure: Signal<string | undefined> }): VNode {
  const client = useClient()
  const { topic } = useOpenTopic()
  const retry = (): void => {
    failure.value = undefined
  }
  useRunnerReturn(retry)
  if (topic.state.value.phase === 'offline')
    return <Notice tone="muted">Earlier messages load when the connection returns.</Notice>
  if (!failure.value) return <Activity label="Loading earlier messages…" />
  if (client.isRunnerRevoked(topic.runner))
    return <Notice tone="warning">Earlier messages were offloaded to the revoked runner.</Notice>
  const action = client.isRunnerOnline(topic.runner) && <Button onClick={retry}>Try again</Button>
  return (
    <Notice tone="warning" role="status" action={action}>
      {failure.value}
    </Notice>
  )
}
