import './playground.css'
import { signal } from '@preact/signals'
import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import type { ControlResult } from '../../../shared/protocol/controls.ts'
import { describeMismatch } from '../../../shared/protocol/describe-mismatch.ts'
import { CodeBlock } from '../../code/code-block.tsx'
import { ErrorPlace, SideOutputView } from '../../code/error-report.tsx'
import { useImage } from '../../image/image-state.ts'
import { readLocal, writeLocal } from '../../platform/local-text.ts'
import { perTopic } from '../../state/per-topic.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { Button } from '../../ui/button.tsx'
import { ControlButton } from '../../ui/control-button.tsx'
import { Failure } from '../../ui/failure.tsx'
import { Notice } from '../../ui/notice.tsx'
import { VERBATIM } from '../../ui/verbatim.ts'
import { DebugButton } from '../debugger/index.tsx'
import { useInspection } from '../inspector/index.tsx'

type Result = ControlResult<'evaluate'>

const usePlayground = perTopic(({ topic }) => {
  const key = `playground/${topic.id}`
  const text = signal(readLocal(key))
  const evaluation = new AsyncAction<Result>()
  return {
    text,
    evaluation,
    edit(value: string): void {
      text.value = value
      writeLocal(key, value)
    },
    print: (source: string) =>
      evaluation.run(() => topic.control('evaluate', { source, keep: true })),
  }
})

export function PlaygroundTab(): VNode {
  const { text, evaluation, edit, print } = usePlayground()
  const { imageBlocker } = useImage()
  const editor = useRef<HTMLTextAreaElement>(null)
  const { busy, value, error } = evaluation.state.value

  function printIt(): void {
    if (!editor.current || imageBlocker) return
    const { value: all, selectionStart, selectionEnd } = editor.current
    const source = selectionStart === selectionEnd ? all : all.slice(selectionStart, selectionEnd)
    if (source.trim()) void print(source)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!(event.metaKey || event.ctrlKey) || !['p', 'Enter'].includes(event.key)) return
    event.preventDefault()
    printIt()
  }

  return (
    <div class="panel-section panel-scroll">
      <textarea
        {...VERBATIM}
        ref={editor}
        class="playground"
        aria-label="Smalltalk code"
        placeholder="(1 to: 10) inject: 0 into: [ :sum :each | sum + each ]"
        autoCorrect="off"
        value={text.value}
        onInput={({ currentTarget }) => edit(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div class="panel-row">
        <p class="hint">Runs the selection, or all of it.</p>
        <ControlButton
          variant="primary"
          icon="play"
          title="Ctrl+P or ⌘P"
          blocker={imageBlocker}
          busy={busy}
          disabled={text.value.trim() === ''}
          onMouseDown={(event) => event.preventDefault()}
          onClick={printIt}
        >
          Print it
        </ControlButton>
      </div>
      <Failure error={error} />
      <div role="status" aria-label="Result">
        {value && <Printed evaluation={value} />}
      </div>
    </div>
  )
}

function Printed({ evaluation }: { evaluation: Result }): VNode {
  const { failed, truncated, className, handle, mismatch } = evaluation
  const { show } = useInspection()
  const text = evaluation.text.replace(/\r\n?/g, '\n')
  return (
    <div class="printed" data-failed={failed}>
      <h2 data-tone={failed ? 'danger' : 'muted'}>{className ?? (failed ? 'Error' : 'Result')}</h2>
      <CodeBlock source={text} language={failed ? '' : 'smalltalk'} />
      {truncated && <p class="hint">It was too long, so this is only its beginning.</p>}
      {handle && (
        <Button
          class="inspect-result"
          icon="search"
          onClick={() => show({ kind: 'object', title: 'Result', handle })}
        >
          Inspect
        </Button>
      )}
      {evaluation.debugger && <DebugButton id={evaluation.debugger} />}
      <ErrorPlace report={evaluation} />
      <SideOutputView output={evaluation} />
      {mismatch && <Notice tone="warning">{describeMismatch(mismatch)}</Notice>}
    </div>
  )
}
