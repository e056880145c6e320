import '../../code/code.css'
import type { Signal } from '@preact/signals'
import type { ComponentChildren, VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { DebuggerFrame } from '../../../shared/features/debugger/schema.ts'
import { highlight } from '../../code/highlight.tsx'
import { Button } from '../../ui/button.tsx'
import { Notice } from '../../ui/notice.tsx'
import { BreakpointDialog } from '../breakpoints/index.ts'
import type { Place } from './debuggers.ts'
import { MendDialog, ReturnDialog } from './frame-dialogs.tsx'

interface Props {
  frame: DebuggerFrame
  place: Place
  /** The open dialog, which the caller draws. */
  dialog: Signal<VNode | undefined>
}

/** A frame's code with its current expression marked, and what can be done to that frame. */
export function FrameSource({ frame, place, dialog }: Props): VNode {
  const onClose = (): void => {
    dialog.value = undefined
  }
  const { source, outdated } = frame
  // An outdated frame's source is not the method's, so an edit of it would undo the newer one.
  const method = outdated ? undefined : frame.ref
  const opener = (label: string, content: VNode): VNode => (
    <Button variant="quiet" aria-haspopup="dialog" onClick={() => (dialog.value = content)}>
      {label}
    </Button>
  )
  return (
    <section aria-label="Source">
      {outdated && (
        <Notice tone="warning">
          This method has changed since the frame began. Restart the frame to run the new one.
        </Notice>
      )}
      <MarkedSource frame={frame} />
      <div class="frame-actions">
        {method && opener('Edit', <MendDialog {...{ method, source, place, onClose }} />)}
        {method && opener('Breakpoint', <BreakpointDialog {...{ method, source, onClose }} />)}
        {opener('Return a value', <ReturnDialog place={place} onClose={onClose} />)}
      </div>
    </section>
  )
}

function MarkedSource({ frame: { source, from, to } }: { frame: DebuggerFrame }): VNode {
  const box = useRef<HTMLPreElement>(null)
  const mark = useRef<HTMLElement>(null)
  // Only the source scrolls to the mark, so that a step leaves the variables where they were.
  useLayoutEffect(() => {
    if (!box.current || !mark.current) return
    box.current.scrollTop = mark.current.offsetTop - box.current.clientHeight / 3
  }, [source, from, to])
  const part = (start: number, end?: number): ComponentChildren =>
    highlight(source.slice(start, end).replace(/\r\n?/g, '\n'), 'smalltalk')
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <pre ref={box} class="frame-source" tabIndex={0}>
      {part(0, from)}
      <mark ref={mark}>{part(from, to)}</mark>
      {part(to)}
    </pre>
  )
}
