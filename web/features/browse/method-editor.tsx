import type { VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import * as z from 'zod/mini'
import { CodeRef } from '../../../shared/protocol/image.ts'
import { formatRef } from '../../../shared/smalltalk/mentions.ts'
import { parseJson } from '../../../shared/support/text.ts'
import { CodeBlock } from '../../code/code-block.tsx'
import { CodeEditor } from '../../code/code-editor.tsx'
import { useImage } from '../../image/image-state.ts'
import { readLocal, writeLocal } from '../../platform/local-text.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { Button } from '../../ui/button.tsx'
import { ControlButton } from '../../ui/control-button.tsx'
import { Field } from '../../ui/field.tsx'
import { Notice } from '../../ui/notice.tsx'
import { toast } from '../../ui/toast.tsx'
import { VERBATIM } from '../../ui/verbatim.ts'
import { useBrowser } from './browser-state.ts'

/** `was` is the source that the edit began from. A new method has neither it nor a selector. */
const Draft = z.object({
  ref: CodeRef,
  source: z.string(),
  protocol: z.string(),
  was: z.optional(z.string()),
})
type Draft = z.infer<typeof Draft>
type SetDraft = (draft: Draft | undefined) => void

/** An edit that is not accepted yet. It is kept on the device, so leaving the page loses nothing. */
export function useMethodDraft(of: CodeRef): [Draft | undefined, SetDraft] {
  const key = `method/${useOpenTopic().topic.id}/${formatRef(of)}`
  const [draft, show] = useState(() => Draft.safeParse(parseJson(readLocal(key))).data)
  function setDraft(next: Draft | undefined): void {
    writeLocal(key, next ? JSON.stringify(next) : '')
    show(next)
  }
  return [draft, setDraft]
}

interface Props {
  draft: Draft
  /** The source that the image has now. */
  latest?: string
  onChange: SetDraft
}

export function MethodEditor({ draft, latest, onChange }: Props): VNode {
  const { topic } = useOpenTopic()
  const { current, replace, back } = useBrowser()
  const { imageBlocker } = useImage()
  const accepting = useMemo(() => new AsyncAction<void>(), [])
  const { busy, error } = accepting.state.value
  const { ref, source } = draft
  const isOvertaken = !busy && latest !== undefined && latest !== draft.was && latest !== source

  function accept(was: string | undefined): Promise<void> {
    const visit = current.peek()
    return accepting.run(async () => {
      const edit = { ...ref, source, was, protocol: draft.protocol.trim() || undefined }
      const { selector, undeclared } = await topic.control('acceptMethod', edit)
      const accepted = { ...ref, selector }
      const warning = undeclared.length > 0 ? ` Undeclared: ${undeclared.join(', ')}.` : ''
      toast(`Accepted ${formatRef(accepted)} in the image.${warning}`)
      onChange(undefined)
      if (current.peek() === visit) replace({ kind: 'method', ref: accepted })
    })
  }

  function discard(): void {
    onChange(undefined)
    if (!ref.selector) back()
  }

  return (
    <>
      <div class="panel-section panel-scroll browse-source">
        <CodeEditor
          label="Method source"
          placeholder={'selector: argument\n\n\t^ argument'}
          value={source}
          readOnly={busy}
          onEdit={(text) => onChange({ ...draft, source: text })}
          onAccept={() => imageBlocker ?? accept(draft.was)}
        />
        <Field label="Protocol">
          {(control) => (
            <input
              {...control}
              {...VERBATIM}
              placeholder="as yet unclassified"
              value={draft.protocol}
              onInput={({ currentTarget }) => onChange({ ...draft, protocol: currentTarget.value })}
            />
          )}
        </Field>
        {isOvertaken && (
          <>
            <Notice tone="warning">The method has changed since you began. It is now:</Notice>
            <CodeBlock source={latest} language="smalltalk" />
          </>
        )}
      </div>
      {error && (
        <pre class="accept-error plain-text" role="alert">
          {error}
        </pre>
      )}
      <div class="panel-actions">
        <Button disabled={busy} onClick={discard}>
          Discard
        </Button>
        <ControlButton
          key={isOvertaken}
          variant={isOvertaken ? 'danger' : 'primary'}
          icon="check"
          title="Ctrl+S or ⌘S"
          blocker={imageBlocker}
          busy={busy}
          disabled={source.trim() === ''}
          onClick={() => accept(isOvertaken ? latest : draft.was)}
        >
          {isOvertaken ? 'Overwrite it' : 'Accept'}
        </ControlButton>
      </div>
    </>
  )
}
