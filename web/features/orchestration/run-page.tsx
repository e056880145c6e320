import { useSignal } from '@preact/signals'
import type { FunctionComponent, VNode } from 'preact'
import { useEffect, useMemo } from 'preact/hooks'
import { controlNow } from '../../../shared/client/control-now.ts'
import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { openRun } from '../../../shared/features/orchestration/client.ts'
import { hasEnded, type RunHandle } from '../../../shared/features/orchestration/run-handle.ts'
import type { Run, RunNode } from '../../../shared/features/orchestration/schema.ts'
import { describeItem } from '../../../shared/transcript/describe.ts'
import { LazyMarkdown } from '../../markdown/lazy-markdown.tsx'
import { ActionMenu } from '../../palette/action-menu.tsx'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { OpenTopic, OpenTopicContext } from '../../state/open-topic.ts'
import { paths, previousPath, returnTo } from '../../state/router.ts'
import { listLoaded, useClient } from '../../state/session.ts'
import { Unreachable } from '../../status/unreachable.tsx'
import { NotFound } from '../../status/welcome.tsx'
import { LongBody } from '../../tools/long-body.tsx'
import { Activity } from '../../ui/activity.tsx'
import { Button, IconButton } from '../../ui/button.tsx'
import { Disclosure } from '../../ui/disclosure.tsx'
import { Notice, WithCommands } from '../../ui/notice.tsx'
import { attempt } from '../../ui/toast.tsx'
import { ApprovalsNotice } from './approvals-notice.tsx'
import { CancelDialog, DeleteRunDialog, ResumeDialog, type RunDialogProps } from './run-dialogs.tsx'
import { RunSummary } from './run-list.tsx'
import { ProgressBar } from './run-state.tsx'
import { RunTree } from './run-tree.tsx'
import { type ListedRun, useRuns } from './use-runs.ts'

export function RunPage({ id }: { id: string }): VNode {
  const info = useRuns().find((run) => run.id === id)
  if (info) return <OpenRun info={info} />
  return listLoaded.value ? <NotFound title="This run is not here" /> : <Unreachable />
}

function OpenRun({ info }: { info: ListedRun }): VNode {
  const client = useClient()
  const handle = useMemo(() => openRun(client, info), [client, info.id])
  useEffect(() => () => handle.close(), [handle])
  const { topic } = handle
  const open = useMemo(() => new OpenTopic(topic), [topic])
  const { run, card } = topic.head.value
  const trouble = useConnectionProblem(topic)
  // The run's own socket has newer data than the topic list, and the tree uses it too.
  const current = { ...info, ...card?.progress }
  return (
    <OpenTopicContext.Provider value={open}>
      <RunHeader info={current} handle={handle} />
      <ProgressBar {...current} />
      <div class="run-body">
        <div class="column stack">
          {trouble && (
            <Notice tone="warning" role="status">
              {trouble}
            </Notice>
          )}
          {run && <RunDetails run={run} handle={handle} reachable={!trouble} />}
          {!run && !trouble && <Activity label="Loading…" />}
          <RunLog topic={topic} />
        </div>
      </div>
    </OpenTopicContext.Provider>
  )
}

function useConnectionProblem(topic: TopicClient): string | undefined {
  const isConnecting = useClient().state.value.phase === 'connecting'
  const blocker = useRunnerBlocker(topic.runner)
  const state = topic.state.value
  if (state.phase === 'ended') return state.problem.message
  if (topic.delay.value) return topic.delay.value.message
  if (state.phase !== 'offline') return isConnecting ? undefined : blocker
  return topic.head.value.run
    ? 'Offline. This is the run as it was last seen.'
    : 'Offline, and this device has no copy of the run. It loads when the connection returns.'
}

function RunHeader({ info, handle }: { info: ListedRun; handle: RunHandle }): VNode {
  const shown = useSignal<FunctionComponent<RunDialogProps> | undefined>(undefined)
  const Shown = shown.value
  const { state, archived } = info
  const client = useClient()
  const dismiss = {
    label: 'Dismiss from the list',
    run: () => controlNow(client, handle.topic, 'archive', { archived: true }),
  }
  const back = (): void => returnTo(previousPath() === paths.home ? paths.home : paths.runs)
  return (
    <header class="bar">
      <IconButton data-harmless icon="back" label="Back" onClick={back} />
      <div class="bar-heading">
        <h1 class="bar-title truncate">{info.title}</h1>
        <p role="status">
          <RunSummary run={info} />
        </p>
      </div>
      {!hasEnded(info) && <Button onClick={() => (shown.value = CancelDialog)}>Cancel…</Button>}
      {(state === 'failed' || state === 'cancelled') && (
        <Button variant="primary" onClick={() => (shown.value = ResumeDialog)}>
          Resume…
        </Button>
      )}
      <ActionMenu
        icon="more"
        label="Run menu"
        scope="This run"
        groups={[
          state === 'failed' && !archived ? [dismiss] : [],
          [{ label: 'Delete…', run: () => (shown.value = DeleteRunDialog) }],
        ]}
      />
      {Shown && <Shown info={info} handle={handle} onClose={() => (shown.value = undefined)} />}
    </header>
  )
}

/** Names the failed tasks without their causes, which the tree already shows. */
function failedTasksIn({ state, nodes }: Run): string | undefined {
  const failed = nodes.filter((node) => node.type === 'task' && node.state === 'failed')
  if (state !== 'failed' || failed.length === 0) return undefined
  return `${failed.map(({ title }) => `“${title}”`).join(', ')} failed. See why below.`
}

interface DetailsProps {
  run: Run
  handle: RunHandle
  reachable: boolean
}

function RunDetails({ run, handle, reachable }: DetailsProps): VNode {
  const retrying = useSignal(false)
  async function retry({ path }: RunNode): Promise<void> {
    retrying.value = true
    await attempt(() => handle.resume({ path }))
    retrying.value = false
  }
  const remedy = (node: RunNode): VNode => (
    <Button
      aria-label={`Retry ${node.title}`}
      disabled={retrying.value || !reachable}
      onClick={() => retry(node)}
    >
      Retry
    </Button>
  )
  return (
    <>
      {run.problem && (
        <Notice tone={run.state === 'failed' ? 'danger' : 'muted'} role="alert">
          {failedTasksIn(run) ?? run.problem}
        </Notice>
      )}
      {run.allowsAll && run.state !== 'done' && <ApprovalsNotice />}
      <RunTree nodes={run.nodes} remedy={hasEnded(run) ? remedy : undefined} />
      {run.result && (
        <section class="run-result" aria-label="Result">
          <h2>{run.state === 'done' ? 'Result' : 'Result so far'}</h2>
          <LongBody body={run.result}>
            {(text) =>
              text ? (
                <LazyMarkdown text={text} streaming={false} />
              ) : (
                <p data-tone="muted">It is empty.</p>
              )
            }
          </LongBody>
        </section>
      )}
    </>
  )
}

function RunLog({ topic }: { topic: TopicClient }): VNode {
  return (
    <Disclosure class="card run-log" summary="Log">
      {topic.hasOlder.value && (
        <Button variant="quiet" onClick={() => attempt(() => topic.loadOlder())}>
          Show earlier entries
        </Button>
      )}
      <ol class="plain-list" aria-label="Log">
        {topic.items.value.map((item) => (
          <li key={item.item}>
            <time title={new Date(item.at).toLocaleString()}>
              {new Date(item.at).toLocaleTimeString()}
            </time>
            <span class="plain-text">
              <WithCommands text={describeItem(item)} />
            </span>
          </li>
        ))}
      </ol>
    </Disclosure>
  )
}
