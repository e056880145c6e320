import type { ComponentChildren, VNode } from 'preact'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { formatMention, formatRef } from '../../../shared/smalltalk/mentions.ts'
import { CodeBlock } from '../../code/code-block.tsx'
import { Answered } from '../../image/answered.tsx'
import { useImage } from '../../image/image-state.ts'
import { useQuery } from '../../image/use-query.ts'
import { useRevision } from '../../image/use-revision.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { useAddToMessage } from '../../state/use-add-to-message.ts'
import { Button } from '../../ui/button.tsx'
import { ControlButton } from '../../ui/control-button.tsx'
import { BreakpointButton } from '../breakpoints/index.ts'
import { useBrowser } from './browser-state.ts'
import { MethodEditor, useMethodDraft } from './method-editor.tsx'

const NOT_IMPORTED = "It is only in the topic's files. Import it first."

export function MethodView({ of }: { of: CodeRef }): VNode {
  const answer = useQuery('methodCode', { topic: useOpenTopic().topic.id, ref: of }, useRevision())
  const { enter } = useBrowser()
  const { imageBlocker } = useImage()
  const [draft, setDraft] = useMethodDraft(of)
  const code = answer.value
  const name = of.selector ?? ''
  if (draft) {
    const latest = code?.from === 'image' ? code.source : undefined
    return <MethodEditor draft={draft} latest={latest} onChange={setDraft} />
  }
  // An older runner gives only Tonel.
  if (answer.error) return <TonelSource of={of} />
  return (
    <>
      <div class="panel-scroll">
        <Answered answer={answer}>
          {({ from, ref, protocol, source }) => (
            <div class="panel-section browse-source">
              <p class="hint">
                {protocol}
                {ref.className !== of.className && ` · defined in ${formatRef(ref)}`}
                {from === 'files' && " · from the topic's Tonel files"}
              </p>
              <CodeBlock source={source.trim()} language="smalltalk" />
              <div class="browse-links">
                <Button onClick={() => enter({ kind: 'senders', name })}>Senders</Button>
                <Button onClick={() => enter({ kind: 'implementors', name })}>Implementors</Button>
                {from === 'image' && <BreakpointButton method={ref} source={source} />}
              </div>
            </div>
          )}
        </Answered>
      </div>
      <Actions of={of}>
        <ControlButton
          icon="edit"
          blocker={imageBlocker ?? (code?.from === 'files' ? NOT_IMPORTED : undefined)}
          disabled={!code}
          onClick={() => code && setDraft({ ...code, was: code.source })}
        >
          Edit
        </ControlButton>
      </Actions>
    </>
  )
}

/** `of` is a class, or its class side. */
export function NewMethod({ of }: { of: CodeRef }): VNode {
  const [draft, setDraft] = useMethodDraft(of)
  return <MethodEditor draft={draft ?? { ref: of, source: '', protocol: '' }} onChange={setDraft} />
}

export function TonelSource({ of }: { of: CodeRef }): VNode {
  const answer = useQuery('source', { topic: useOpenTopic().topic.id, ref: of }, useRevision())
  return (
    <>
      <div class="panel-scroll">
        <Answered answer={answer}>
          {(source) => (
            <div class="panel-section browse-source">
              <CodeBlock source={source.replace(/\r\n?/g, '\n').trim()} language="smalltalk" />
            </div>
          )}
        </Answered>
      </div>
      <Actions of={of} />
    </>
  )
}

function Actions({ of, children }: { of: CodeRef; children?: ComponentChildren }): VNode {
  const add = useAddToMessage()
  return (
    <div class="panel-actions">
      {children}
      <Button variant="primary" icon="at" onClick={() => add(formatMention(of))}>
        Add to the message
      </Button>
    </div>
  )
}
