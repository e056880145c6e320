import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { planUndo, redoTurn, undoTurn } from '../../../shared/features/undo/client.ts'
import type { UndoQuestion } from '../../../shared/features/undo/schema.ts'
import { LazyDiff } from '../../code/lazy-diff.tsx'
import { useImage } from '../../image/image-state.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { useClient } from '../../state/session.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { Button } from '../../ui/button.tsx'
import { Checkbox } from '../../ui/checkbox.tsx'
import { WithCommands } from '../../ui/notice.tsx'
import { ShowMore } from '../../ui/show-more.tsx'

/** The Undo button and any questions that it asks first, or the Redo button. */
export function UndoFooter({ item, undone }: { item: number; undone: boolean }): VNode {
  const client = useClient()
  const { topic } = useOpenTopic()
  const { runnerBlocker } = useImage()
  const task = useMemo(() => new AsyncAction<unknown>(), [])
  const questions = useSignal<readonly UndoQuestion[]>([])
  const take = useSignal<string[]>([])
  const { busy, error } = task.state.value
  const isAsking = questions.value.length > 0

  async function act(): Promise<unknown> {
    if (undone) return redoTurn(topic, item)
    if (isAsking) return undoTurn(client, topic, { item, take: take.value })
    questions.value = (await planUndo(client, topic, item)).questions
    return questions.value.length === 0 && undoTurn(client, topic, { item })
  }

  function toggle(name: string): void {
    const others = take.value.filter((each) => each !== name)
    take.value = others.length < take.value.length ? others : [...others, name]
  }

  const [label, busyLabel] = undone ? ['Redo', 'Redoing…'] : ['Undo', 'Undoing…']
  return (
    <>
      {isAsking && (
        <fieldset class="undo-questions">
          <legend>These stay as they are, unless you tick them.</legend>
          <ShowMore items={questions.value} atFirst={5}>
            {(question, index) => (
              <Question
                key={index}
                question={question}
                checked={take.value.includes(question.name)}
                onChange={() => toggle(question.name)}
              />
            )}
          </ShowMore>
        </fieldset>
      )}
      <div class="changes-footer">
        <p data-tone={error ? 'danger' : 'muted'} role={error ? 'alert' : undefined}>
          <WithCommands text={error ?? runnerBlocker ?? ''} />
        </p>
        {isAsking && (
          <Button variant="quiet" disabled={busy} onClick={() => (questions.value = [])}>
            Cancel
          </Button>
        )}
        <Button
          variant="quiet"
          icon={undone ? 'refresh' : 'undo'}
          disabled={busy || runnerBlocker !== undefined}
          onClick={() => task.run(act)}
        >
          {busy ? busyLabel : label}
        </Button>
      </div>
    </>
  )
}

interface QuestionProps {
  readonly question: UndoQuestion
  readonly checked: boolean
  onChange(): void
}

function Question({ question: { kind, name, reason, diff }, ...input }: QuestionProps): VNode {
  if (kind === 'stays') return <p>{`${name} cannot be put back. ${reason}`}</p>
  return (
    <div>
      <Checkbox hint={reason} {...input}>{`Undo ${name} too`}</Checkbox>
      <div class="card tool">
        <LazyDiff definition={kind === 'definition'} path={name} hunks={diff} />
      </div>
    </div>
  )
}
