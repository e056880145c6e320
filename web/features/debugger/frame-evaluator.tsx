import '../../ui/field.css'
import type { VNode } from 'preact'
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import type { ControlResult } from '../../../shared/protocol/controls.ts'
import { describeEvaluation } from '../../../shared/protocol/describe-error.ts'
import { CodeBlock } from '../../code/code-block.tsx'
import { useImage } from '../../image/image-state.ts'
import { useControl } from '../../state/use-control.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { ControlButton } from '../../ui/control-button.tsx'
import { Disclosure } from '../../ui/disclosure.tsx'
import { Failure } from '../../ui/failure.tsx'
import { VERBATIM } from '../../ui/verbatim.ts'
import { LazyObjectWalker } from '../inspector/index.tsx'
import type { Place } from './debuggers.ts'

type Result = ControlResult<'debugEvaluate'>

/** Evaluates code that can read and set the variables of the chosen frame. */
export function FrameEvaluator({ place }: { place: Place }): VNode {
  const { imageBlocker } = useImage()
  const control = useControl()
  const input = useRef<HTMLInputElement>(null)
  const evaluation = useMemo(() => new AsyncAction<Result>(), [])
  const { busy, value, error } = evaluation.state.value

  function onSubmit(event: Event): void {
    event.preventDefault()
    const source = input.current?.value.trim()
    if (source) void evaluation.run(() => control('debugEvaluate', { ...place, source }))
  }

  return (
    <>
      <form class="panel-row" onSubmit={onSubmit}>
        <input
          {...VERBATIM}
          ref={input}
          class="field-control debug-input"
          aria-label="Evaluate in this frame"
          placeholder="Evaluate in this frame"
          autoCorrect="off"
          enterKeyHint="go"
        />
        <ControlButton type="submit" blocker={imageBlocker} busy={busy}>
          Print it
        </ControlButton>
      </form>
      <Failure error={error} />
      <div role="status" aria-label="Result">
        {value && <Printed result={value} />}
      </div>
    </>
  )
}

function Printed({ result }: { result: Result }): VNode {
  const { failed, truncated, handle } = result
  const box = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    box.current?.scrollIntoView({ block: 'nearest' })
  }, [])
  return (
    <div ref={box} class="frame-result" data-failed={failed}>
      <CodeBlock
        source={describeEvaluation(result).replace(/\r\n?/g, '\n')}
        language={failed ? '' : 'smalltalk'}
      />
      {truncated && <p class="hint">It was too long, so this is only its beginning.</p>}
      {handle && (
        <Disclosure class="aside" summary="Inspect">
          <div class="inspector">
            <LazyObjectWalker handle={handle} />
          </div>
        </Disclosure>
      )}
    </div>
  )
}
