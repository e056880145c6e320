import './inspector.css'
import type { VNode } from 'preact'
import { Dialog } from '../../ui/dialog.tsx'
import { ContextView } from './context-view.tsx'
import { EvaluationView } from './evaluation-view.tsx'
import { type Subject, useInspection } from './inspection.ts'
import { RequestView } from './request-view.tsx'
import { useFollowing } from './use-following.ts'

const TITLES: Record<Subject['kind'], string> = {
  evaluation: 'Evaluation',
  context: 'Context',
  requests: 'From the agent',
}

export function Inspector(): VNode | null {
  const { subject, show } = useInspection()
  useFollowing()
  if (!subject.value) return null
  return (
    <Dialog title={TITLES[subject.value.kind]} onClose={() => show(undefined)}>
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
