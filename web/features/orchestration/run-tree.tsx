import type { VNode } from 'preact'
import { needsHuman, type TopicInfo } from '../../../shared/client/workspace/workspace-view.ts'
import type { RunNode } from '../../../shared/features/orchestration/schema.ts'
import { paths } from '../../state/router.ts'
import { useClient } from '../../state/session.ts'
import { useRunnerAbsence } from '../../status/topic-status.tsx'
import { Icon } from '../../ui/icon.tsx'
import { Notice } from '../../ui/notice.tsx'
import { StatusLabel } from '../../ui/status-label.tsx'
import { RunStatus } from './run-state.tsx'

interface Props {
  nodes: readonly RunNode[]
  /** Set for a plan that has not started, since its tasks have no state yet. */
  preview?: boolean
  /** The button for a task that failed. */
  remedy?(node: RunNode): VNode
}

const ORDERS = { seq: 'In sequence', para: 'In parallel', orchestration: 'In sequence' }

export function RunTree({ parent = '', ...props }: Props & { parent?: string }): VNode {
  const children = props.nodes.filter(({ path }) => path && parentOf(path) === parent)
  return (
    <ol class="run-tree plain-list" aria-label={parent ? undefined : 'Steps'}>
      {children.map((node) => (
        <li key={node.path}>
          {node.type === 'task' ? (
            <TaskNode node={node} {...props} />
          ) : (
            <>
              <p class="run-group truncate">
                <b>{ORDERS[node.type]}</b> {node.title}
              </p>
              <RunTree parent={node.path} {...props} />
            </>
          )}
        </li>
      ))}
    </ol>
  )
}

function parentOf(path: string): string {
  return path.split('.').slice(0, -1).join('.')
}

function TaskNode({ node, preview, remedy }: Props & { node: RunNode }): VNode {
  const topic = useClient().allTopics.value.find(({ id }) => id === node.topic)
  const attempt = (node.attempts ?? 0) > 1 && `attempt ${node.attempts}`
  const summary = (
    <>
      <span class="run-task-text">
        <span class="list-row-title">{node.title}</span>
        <span class="meta">{[node.agent, attempt].filter(Boolean).join(' · ')}</span>
      </span>
      {!preview &&
        (topic ? <StartedStatus node={node} topic={topic} /> : <RunStatus state={node.state} />)}
    </>
  )
  return (
    <>
      {topic ? (
        <a class="card run-task" href={paths.topic(topic.id)}>
          {summary}
          <Icon name="chevron" size={14} />
        </a>
      ) : (
        <div class="card run-task">{summary}</div>
      )}
      {node.state === 'failed' && (
        <Notice tone="danger" action={remedy?.(node)}>
          {node.problem ?? 'It failed.'}
        </Notice>
      )}
    </>
  )
}

function StartedStatus({ node, topic }: { node: RunNode; topic: TopicInfo }): VNode {
  const absence = useRunnerAbsence(topic.runner)
  if (absence && node.state === 'running') return <StatusLabel {...absence} />
  return <RunStatus state={needsHuman(topic) ? 'asking' : node.state} />
}
