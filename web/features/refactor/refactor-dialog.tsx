import './refactor.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import type { Refactoring, RefactoringPreview } from '../../../shared/features/refactor/index.ts'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { formatRef } from '../../../shared/smalltalk/mentions.ts'
import { CodeBlock } from '../../code/code-block.tsx'
import { LazyDiff } from '../../code/lazy-diff.tsx'
import { useImage } from '../../image/image-state.ts'
import { useQuery } from '../../image/use-query.ts'
import { useRevision } from '../../image/use-revision.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { useClient } from '../../state/session.ts'
import { useControl } from '../../state/use-control.ts'
import { Button } from '../../ui/button.tsx'
import { count } from '../../ui/count.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { Field } from '../../ui/field.tsx'
import { Form } from '../../ui/form.tsx'
import { Notice } from '../../ui/notice.tsx'
import { ShowMore } from '../../ui/show-more.tsx'
import { toast } from '../../ui/toast.tsx'
import { VERBATIM } from '../../ui/verbatim.ts'
import { CLASS_FORMS, type FormField, METHOD_FORMS, type RefactoringForm } from './forms.ts'

interface Props {
  readonly of: CodeRef
  onClose(): void
  /** Gets the code to show next, since `of` may be gone. */
  onApplied(next: CodeRef): void
}

/** Asks for a refactoring of a class or method, shows its diff, and then applies it. */
export function RefactorDialog({ of, onClose, onApplied }: Props): VNode {
  const [client, control] = [useClient(), useControl()]
  const { topic } = useOpenTopic()
  const { imageBlocker } = useImage()
  const forms = of.selector ? METHOD_FORMS : CLASS_FORMS
  const form = useSignal<RefactoringForm>(forms[0])
  const values = useSignal<Partial<Refactoring>>({})
  const previewed = useSignal<[Refactoring, RefactoringPreview] | undefined>(undefined)
  const { action, fields } = form.value

  async function preview(): Promise<void> {
    const className = of.classSide ? `${of.className} class` : of.className
    const asked = { ...values.value, action, className, selector: of.selector }
    const params = { ...asked, topic: topic.id }
    previewed.value = [asked, await client.query(topic.runner, 'previewRefactoring', params)]
  }

  async function apply(asked: Refactoring, { fingerprint }: RefactoringPreview): Promise<void> {
    const changed = await control('refactor', { ...asked, fingerprint })
    toast(`Refactored ${count(changed, 'definition')}. Undo is in the conversation.`)
    onClose()
    onApplied(codeAfter(of, asked))
  }

  function choose(label: string): void {
    form.value = forms.find((each) => each.label === label) ?? forms[0]
    values.value = {}
  }

  function fill(name: FormField['name'], text: string): void {
    values.value = { ...values.value, [name]: text }
  }

  const shown = previewed.value
  return (
    <Dialog title={`Refactor ${formatRef(of)}`} onClose={onClose}>
      {shown ? (
        <Form key="apply" verb="Apply" blocker={imageBlocker} action={() => apply(...shown)}>
          <Preview preview={shown[1]} onBack={() => (previewed.value = undefined)} />
        </Form>
      ) : (
        <Form key={form.value.label} verb="Preview" blocker={imageBlocker} action={preview}>
          <Field label="Refactoring">
            {(attributes) => (
              <select
                {...attributes}
                value={form.value.label}
                onChange={(event) => choose(event.currentTarget.value)}
              >
                {forms.map(({ label }) => (
                  <option key={label}>{label}</option>
                ))}
              </select>
            )}
          </Field>
          {of.selector && (
            <Source of={of} onSelect={(code) => fields[0]?.name === 'code' && fill('code', code)} />
          )}
          {fields.map((field) => (
            <Input
              key={field.name}
              field={field}
              value={values.value[field.name] ?? ''}
              onInput={(text) => fill(field.name, text)}
            />
          ))}
        </Form>
      )}
    </Dialog>
  )
}

function codeAfter(of: CodeRef, { action, newName = '' }: Refactoring): CodeRef {
  const name = newName.trim().replace(/^#/, '')
  if (action === 'renameClass') return { ...of, className: name }
  if (action === 'renameMethod' || action === 'addParameter') return { ...of, selector: name }
  const stays = action === 'renameVariable' || action === 'extractMethod'
  return stays ? of : { ...of, selector: undefined }
}

function Input({
  field,
  value,
  onInput,
}: {
  field: FormField
  value: string
  onInput(text: string): void
}): VNode {
  const shared = {
    ...VERBATIM,
    value,
    required: !field.isOptional,
    onInput: (event: { currentTarget: { value: string } }) => onInput(event.currentTarget.value),
  }
  return (
    <Field label={field.label} hint={field.hint}>
      {(attributes) =>
        field.name === 'code' ? (
          <textarea {...attributes} {...shared} rows={2} />
        ) : (
          <input {...attributes} {...shared} />
        )
      }
    </Field>
  )
}

function Source({ of, onSelect }: { of: CodeRef; onSelect(code: string): void }): VNode {
  const { value } = useQuery('source', { topic: useOpenTopic().topic.id, ref: of }, useRevision())
  const box = useRef<HTMLDivElement>(null)
  useEffect(() => {
    function onChange(): void {
      const selection = getSelection()
      const isInside = [selection?.anchorNode, selection?.focusNode].every((node) =>
        box.current?.contains(node ?? null),
      )
      if (isInside && selection?.isCollapsed === false) onSelect(selection.toString())
    }
    document.addEventListener('selectionchange', onChange)
    return () => document.removeEventListener('selectionchange', onChange)
  })
  return (
    <div ref={box} class="refactor-source">
      {value && <CodeBlock source={value.replace(/\r\n?/g, '\n').trim()} language="smalltalk" />}
    </div>
  )
}

function Preview({ preview, onBack }: { preview: RefactoringPreview; onBack(): void }): VNode {
  const { diffs, warnings } = preview
  const cut = diffs.length < preview.count ? ` The first ${diffs.length} are shown.` : ''
  return (
    <>
      <div class="refactor-summary">
        <p role="status">{`${count(preview.count, 'definition')} will change, in the image and the files.${cut}`}</p>
        <Button variant="quiet" icon="back" onClick={onBack}>
          Back
        </Button>
      </div>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning" role="alert">
          {warning}
        </Notice>
      ))}
      <ShowMore items={diffs} atFirst={10}>
        {({ name, diff }, index) => (
          <div key={index} class="card tool">
            <LazyDiff definition path={name} hunks={diff} />
          </div>
        )}
      </ShowMore>
    </>
  )
}
