import './inspector.css'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { followRequests } from '../../../shared/features/inspector/client.ts'
import type { ViewRequest } from '../../../shared/features/inspector/objects.ts'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { CodeBlock } from '../../code/code-block.tsx'
import { useQuery } from '../../image/use-query.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { ContextView } from './context-view.tsx'
import { describeRequest } from './evaluation-actions.tsx'
import { EvaluationView } from './evaluation-view.tsx'
import { type Subject, useInspection } from './inspection.ts'
import { ObjectWalker } from './object-walker.tsx'
import { InspectorSection, OpenInPharo, QueryStatus, withNewlines } from './parts.tsx'

const TITLES: Record<Exclude<Subject['kind'], 'object'>, string> = {
  evaluation: 'Evaluation',
  context: 'Context',
  requests: 'From the agent',
}

export function Inspector(): VNode | null {
  const { subject, show } = useInspection()
  useFollowing()
  if (!subject.value) return null
  const title = subject.value.kind === 'object' ? subject.value.title : TITLES[subject.value.kind]
  return (
    <Dialog title={title} onClose={() => show(undefined)}>
      <div key={JSON.stringify(subject.value)} class="inspector">
        <View subject={subject.value} />
      </div>
    </Dialog>
  )
}

function View({ subject }: { subject: Subject }): VNode {
  switch (subject.kind) {
    case 'evaluation':
      return <EvaluationView item={subject.item} />
    case 'context':
      return <ContextView />
    case 'object':
      return <ObjectWalker handle={subject.handle} />
    case 'requests':
      return (
        <>
          {subject.requests.map((request, index) => (
            <RequestView key={index} request={request} />
          ))}
        </>
      )
  }
}

/** While "Follow agent" is on, opens whatever the agent asks to show. */
function useFollowing(): void {
  const { topic } = useOpenTopic()
  const { followsAgent, show } = useInspection()
  const on = followsAgent.value
  useEffect(() => {
    if (!on) return undefined
    return followRequests(topic, (requests) => show({ kind: 'requests', requests }))
  }, [on, topic, show])
}

function RequestView({ request }: { request: ViewRequest }): VNode {
  return (
    <InspectorSection title={describeRequest(request)}>
      {request.kind === 'browse' ? (
        <Source of={request.ref} />
      ) : (
        <ObjectWalker handle={request.handle} />
      )}
    </InspectorSection>
  )
}

function Source({ of: ref }: { of: CodeRef }): VNode {
  const { topic } = useOpenTopic()
  const answer = useQuery('source', { topic: topic.id, ref })
  if (answer.value === undefined) return <QueryStatus answer={answer} />
  return (
    <>
      <CodeBlock source={withNewlines(answer.value).trim()} language="smalltalk" />
      <div class="inspector-actions">
        <OpenInPharo open={() => topic.control('browseInPharo', { ref })} />
      </div>
    </>
  )
}
