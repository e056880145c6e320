import './question.css'
import { useSignal } from '@preact/signals'
import type { TargetedKeyboardEvent, VNode } from 'preact'
import { useId } from 'preact/hooks'
import { faultIn } from '../../shared/features/questions/check.ts'
import { answerQuestion } from '../../shared/features/questions/client.ts'
import {
  ACCEPT,
  type Field,
  fieldsOf,
  type Question,
} from '../../shared/features/questions/schema.ts'
import type { Approval, FormValue } from '../../shared/protocol/entries.ts'
import { revealReordering } from '../../shared/support/inert.ts'
import { optionFor } from '../../shared/transcript/answers.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { Button } from '../ui/button.tsx'
import { attempt } from '../ui/toast.tsx'
import { ApprovalHeader } from './approval-header.tsx'
import { QuestionField } from './question-field.tsx'

type Draft = ReadonlyMap<string, FormValue | undefined>

/** What was filled in so far, kept while the user looks at another topic. */
const drafts = new Map<string, Draft>()

interface Props {
  approval: Approval
  question: Question
}

export function QuestionCard({ approval, question }: Props): VNode {
  const open = useOpenTopic()
  const formId = useId()
  const fields = fieldsOf(question)
  const draftKey = `${open.topic.id}/${approval.id}`
  const draft = useSignal<Draft>(
    drafts.get(draftKey) ?? new Map(fields.map((field) => [field.name, field.default])),
  )
  const showsFaults = useSignal(false)
  const answer = open.answerTo(approval.id)
  const isTaken = answer?.state === 'taken'
  const decline = optionFor(approval, 'deny')
  const faultOf = (field: Field): string | undefined => faultIn(field, draft.value.get(field.name))
  const filled = [...draft.value].flatMap(([name, value]) =>
    value === undefined ? [] : [[name, value] as const],
  )

  function change({ name }: Field, value: FormValue | undefined): void {
    draft.value = new Map(draft.value).set(name, value)
    drafts.set(draftKey, draft.value)
  }

  function accept(): void {
    attempt(() =>
      open.trackAnswer(
        approval.id,
        answerQuestion(open.topic, approval, Object.fromEntries(filled)),
      ),
    )
  }

  function submit(event: Event): void {
    event.preventDefault()
    showsFaults.value = true
    const faulty = fields.findIndex(faultOf)
    if (faulty === -1) accept()
    else document.getElementById(formId)?.children[faulty]?.querySelector('input')?.focus()
  }

  return (
    <section class="approval question" aria-label={`Question: ${approval.title}`}>
      <ApprovalHeader
        approval={approval}
        icon="spark"
        label="The agent asks"
        title={revealReordering(question.message) || approval.title}
        chosen={answer?.option === ACCEPT ? 'The answer' : `“${decline?.label}”`}
      />
      {question.mode === 'url' ? (
        <LinkDetails url={question.url} />
      ) : (
        <form
          id={formId}
          class="question-body"
          noValidate
          onSubmit={submit}
          onKeyDown={ignoreEarlyEnter}
        >
          {fields.map((field) => (
            <QuestionField
              key={field.name}
              field={field}
              value={draft.value.get(field.name)}
              fault={showsFaults.value ? faultOf(field) : undefined}
              onChange={(value) => change(field, value)}
            />
          ))}
        </form>
      )}
      <div class="approval-options" tabIndex={answer ? undefined : -1}>
        {question.mode === 'url' ? (
          <a
            class="button"
            data-variant="primary"
            href={question.url}
            target="_blank"
            rel="noopener noreferrer"
            onClick={accept}
          >
            Open link
          </a>
        ) : (
          <Button
            type="submit"
            form={formId}
            variant="primary"
            disabled={
              isTaken || (fields.length > 0 && filled.length === 0 && !fields.some(faultOf))
            }
          >
            {fields.length > 0 ? 'Send answer' : 'Accept'}
          </Button>
        )}
        {decline && (
          <Button
            disabled={isTaken}
            onClick={() =>
              open.trackAnswer(approval.id, open.topic.answer(approval.id, decline.id))
            }
          >
            {decline.label}
          </Button>
        )}
      </div>
    </section>
  )
}

/** An answer cannot be changed once it is taken, so Enter sends it only from the last field. */
function ignoreEarlyEnter(event: TargetedKeyboardEvent<HTMLFormElement>): void {
  const isLast = event.currentTarget.lastElementChild?.contains(document.activeElement)
  if (event.key === 'Enter' && !isLast) event.preventDefault()
}

/** The host stands alone too, since an address can begin with a user name that looks like one. */
function LinkDetails({ url }: { url: string }): VNode {
  return (
    <div class="question-body">
      <p>
        This link leads to <strong>{new URL(url).host}</strong>
      </p>
      <code>{url}</code>
    </div>
  )
}
