import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useId } from 'preact/hooks'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { formatRef } from '../../../shared/smalltalk/mentions.ts'
import { CodeEditor } from '../../code/code-editor.tsx'
import { useImage } from '../../image/image-state.ts'
import { readLocal, writeLocal } from '../../platform/local-text.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { Button } from '../../ui/button.tsx'
import { Field } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form.tsx'
import { Notice } from '../../ui/notice.tsx'
import { VERBATIM } from '../../ui/verbatim.ts'
import type { Place } from './debuggers.ts'

interface Props {
  place: Place
  onClose(): void
}

export function MendDialog({
  method,
  source,
  place,
  onClose,
}: Props & { method: CodeRef; source: string }): VNode {
  const { topic } = useOpenTopic()
  const editorId = useId()
  const original = source.replace(/\r\n?/g, '\n')
  // An edit is kept until it is accepted, since the debugger may move on or expire under it.
  const key = `mend/${topic.id}/${formatRef(method)}`
  const text = useSignal(readLocal(key) || original)
  const isRestored = useSignal(text.peek() !== original)

  function edit(value: string): void {
    text.value = value
    writeLocal(key, value === original ? '' : value)
  }
  function discard(): void {
    edit(original)
    isRestored.value = false
  }
  async function mend(): Promise<void> {
    await topic.control('debugStep', { ...place, action: 'mend', source: text.value })
    writeLocal(key, '')
  }

  return (
    <FormDialog
      title={formatRef(method)}
      verb="Accept and restart"
      blocker={useImage().imageBlocker}
      action={mend}
      onClose={onClose}
    >
      {isRestored.value && (
        <Notice tone="muted" action={<Button onClick={discard}>Discard</Button>}>
          This is your earlier edit, which was not accepted.
        </Notice>
      )}
      <CodeEditor
        id={editorId}
        label="Source"
        value={text.value}
        onEdit={edit}
        onAccept={() => document.getElementById(editorId)?.closest('form')?.requestSubmit()}
      />
    </FormDialog>
  )
}

export function ReturnDialog({ place, onClose }: Props): VNode {
  const { topic } = useOpenTopic()
  return (
    <FormDialog
      title="Return a value"
      verb="Return"
      blocker={useImage().imageBlocker}
      action={(field) =>
        topic.control('debugStep', { ...place, action: 'return', source: field('value') || 'nil' })
      }
      onClose={onClose}
    >
      <Field label="Expression" hint="The frame ends, and its caller gets this value.">
        {(control) => (
          <input
            {...control}
            {...VERBATIM}
            class={`${control.class} debug-input`}
            autoCorrect="off"
            name="value"
            placeholder="nil"
          />
        )}
      </Field>
    </FormDialog>
  )
}
