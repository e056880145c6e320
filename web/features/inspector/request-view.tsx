import type { VNode } from 'preact'
import type { ViewRequest } from '../../../shared/features/inspector/objects.ts'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { CodeBlock } from '../../code/code-block.tsx'
import { useQuery } from '../../image/use-query.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { describeRequest } from './evaluation-actions.tsx'
import { ObjectWalker } from './object-walker.tsx'
import { OpenInPharo, Section, Unanswered, withNewlines } from './parts.tsx'

export function RequestView({ request }: { request: ViewRequest }): VNode {
  return (
    <Section title={describeRequest(request)}>
      {request.kind === 'browse' ? (
        <Source of={request.ref} />
      ) : (
        <ObjectWalker handle={request.handle} />
      )}
    </Section>
  )
}

function Source({ of: ref }: { of: CodeRef }): VNode {
  const { topic } = useOpenTopic()
  const answer = useQuery('source', { topic: topic.id, ref })
  if (answer.value === undefined) return <Unanswered answer={answer} />
  return (
    <>
      <CodeBlock source={withNewlines(answer.value).trim()} language="smalltalk" />
      <div class="inspector-actions">
        <OpenInPharo open={() => topic.control('browseInPharo', { ref })} />
      </div>
    </>
  )
}
