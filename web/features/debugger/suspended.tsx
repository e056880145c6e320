import { signal, useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import type { DebuggerState, DebugStep } from '../../../shared/features/debugger/schema.ts'
import { frameName } from '../../../shared/protocol/describe-error.ts'
import { useImage } from '../../image/image-state.ts'
import { useQuery } from '../../image/use-query.ts'
import { useRevision } from '../../image/use-revision.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { useControl } from '../../state/use-control.ts'
import { Activity } from '../../ui/activity.tsx'
import type { AsyncAction } from '../../ui/async-action.ts'
import { ControlButton } from '../../ui/control-button.tsx'
import { count } from '../../ui/count.ts'
import { Failure } from '../../ui/failure.tsx'
import { FrameEvaluator } from './frame-evaluator.tsx'
import { FrameSource } from './frame-source.tsx'
import { Variables } from './variables.tsx'

const STEPS: readonly { action: DebugStep['action']; label: string; title: string }[] = [
  { action: 'restart', label: 'Restart', title: 'Start this frame again' },
  { action: 'into', label: 'Into', title: 'Step into the marked message' },
  { action: 'over', label: 'Over', title: 'Step over the marked message' },
  { action: 'through', label: 'Through', title: "Step over, but stop in this method's blocks" },
  { action: 'resume', label: 'Resume', title: 'Run to the next error or breakpoint, or the end' },
]

interface Props {
  stop: DebuggerState
  /** The process has left `stop`, and its next stop is not known yet. */
  hasMoved: boolean
  stepping: AsyncAction<unknown>
}

/** The place where a process stopped: its stack, one frame of it, and the steps from there. */
export function Suspended({ stop, hasMoved, stepping }: Props): VNode {
  const { topic } = useOpenTopic()
  const { imageBlocker, runnerBlocker } = useImage()
  const control = useControl()
  const [index, select] = useSelectedFrame(stop)
  // A dialog keeps the frame that it was opened on, whatever steps others take meanwhile.
  const dialog = useSignal<VNode | undefined>(undefined)
  const { id, version } = stop
  const revision = `${version} ${useRevision('image')}`
  const answer = useQuery('debuggerFrame', { topic: topic.id, id, frame: index }, revision)
  const frame = answer.value
  // Each request names the version on the screen, so the runner refuses it if someone else stepped.
  const place = { id, frame: index, version: Math.min(version, frame?.version ?? version) }
  const isBusy = hasMoved || (frame ? frame.version !== version : !answer.error)

  return (
    <>
      <div class="panel-section panel-scroll debugger" aria-busy={isBusy}>
        <p class="debugger-reason plain-text" data-tone={stop.failed ? 'danger' : 'muted'}>
          {stop.text}
        </p>
        <Stack stop={stop} selected={index} onSelect={select} />
        {frame && <FrameSource frame={frame} place={place} dialog={dialog} />}
        {frame && <Variables frame={frame} />}
        {!frame && !answer.error && !runnerBlocker && <Activity label="Loading…" />}
        {!hasMoved && <Failure error={answer.error} />}
        <FrameEvaluator place={place} />
      </div>
      <div class="panel-notices">
        <Failure error={stepping.state.value.error} />
      </div>
      <fieldset class="panel-actions debugger-steps" aria-label="Steps">
        {STEPS.map(({ action, label, title }) => (
          <ControlButton
            key={action}
            variant={action === 'resume' ? 'primary' : 'secondary'}
            title={title}
            blocker={imageBlocker}
            // A disabled button would lose the keyboard's focus at every step.
            aria-disabled={isBusy}
            onClick={() => isBusy || stepping.run(() => control('debugStep', { ...place, action }))}
          >
            {label}
          </ControlButton>
        ))}
      </fieldset>
      {dialog.value}
    </>
  )
}

/** A choice lasts until the stack changes. Then the innermost frame is shown. */
function useSelectedFrame({ stack, unlisted }: DebuggerState): [number, (index: number) => void] {
  const shape = JSON.stringify([stack, unlisted])
  const selected = useMemo(() => signal(0), [shape])
  return [selected.value, (index) => (selected.value = index)]
}

interface StackProps {
  stop: DebuggerState
  selected: number
  onSelect(index: number): void
}

function Stack({ stop: { stack, unlisted }, selected, onSelect }: StackProps): VNode {
  const list = useRef<HTMLOListElement>(null)
  useLayoutEffect(() => {
    if (selected === 0) list.current?.scrollTo({ top: 0 })
  }, [selected])
  return (
    <ol ref={list} class="card plain-list debug-rows debugger-stack" aria-label="Stack">
      {stack.map((frame, index) => (
        <li key={index}>
          <button
            type="button"
            class="row-button"
            aria-current={index === selected}
            onClick={() => onSelect(index)}
          >
            <code class="truncate">{frameName({ ...frame, isBlock: frame.inBlock })}</code>
          </button>
        </li>
      ))}
      {unlisted > 0 && <li class="row-button hint">And {count(unlisted, 'outer frame')}.</li>}
    </ol>
  )
}
