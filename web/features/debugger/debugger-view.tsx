import type { VNode } from 'preact'
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import { type DebuggerState, isOpen } from '../../../shared/features/debugger/schema.ts'
import type { DebuggerInfo } from '../../../shared/features/debugger/state.ts'
import { describeMismatch } from '../../../shared/protocol/describe-mismatch.ts'
import { CodeBlock } from '../../code/code-block.tsx'
import { Answered } from '../../image/answered.tsx'
import { useImage } from '../../image/image-state.ts'
import { useQuery } from '../../image/use-query.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { innerLevel } from '../../state/router.ts'
import { useAddToMessage } from '../../state/use-add-to-message.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { IconButton } from '../../ui/button.tsx'
import { ControlButton } from '../../ui/control-button.tsx'
import { Notice } from '../../ui/notice.tsx'
import { StatusLabel } from '../../ui/status-label.tsx'
import { attempt } from '../../ui/toast.tsx'
import { DebugTestButton } from './buttons.tsx'
import { useDebuggers } from './debuggers.ts'
import { lookOf } from './status.ts'
import { Suspended } from './suspended.tsx'

/** One debugger. It follows the topic's head, so it shows the steps of agents and other devices. */
export function DebuggerView({ id }: { id: string }): VNode {
  const { topic } = useOpenTopic()
  const listed = useDebuggers().all.value.find((each) => each.id === id)
  const revision = `${listed?.state} ${listed?.version}`
  const answer = useQuery('debuggerState', { topic: topic.id, id }, revision)
  const stepping = useMemo(() => new AsyncAction(), [])
  const known = listed ?? answer.value
  const isStepping = known?.state === 'suspended' && stepping.state.value.busy
  const info: DebuggerInfo | undefined = isStepping ? { ...known, state: 'running' } : known
  // A running process has no stack. Its last one stays in view, or each step would blank the page.
  const lastStop = useRef<DebuggerState | undefined>(undefined)
  if (answer.value?.state === 'suspended') lastStop.current = answer.value

  function body(): VNode {
    if (info && !isOpen(info)) return <Outcome info={info} state={answer.value} />
    if (!info || !lastStop.current || answer.error) {
      return <Answered answer={answer}>{() => null}</Answered>
    }
    const hasMoved = info.state === 'running' || info.version > lastStop.current.version
    return <Suspended stop={lastStop.current} hasMoved={hasMoved} stepping={stepping} />
  }
  return (
    <>
      <DebuggerBar info={info} />
      {body()}
    </>
  )
}

function DebuggerBar({ info }: { info: DebuggerInfo | undefined }): VNode {
  const { chosen } = useDebuggers()
  const leave = (): void => {
    chosen.value = undefined
  }
  useLayoutEffect(() => {
    innerLevel.leave = leave
    return () => (innerLevel.leave = undefined)
  })
  return (
    <div class="debugger-bar">
      <IconButton data-harmless icon="back" label="Back to the debuggers" onClick={leave} />
      <div>
        <h2 class="truncate">{info?.subject ?? 'Debugger'}</h2>
        <p class="meta" role="status">
          {info && <StatusLabel {...lookOf(info)} />}
        </p>
      </div>
      {info && isOpen(info) && <WholeProcessActions id={info.id} />}
    </div>
  )
}

function WholeProcessActions({ id }: { id: string }): VNode {
  const { topic } = useOpenTopic()
  const { runnerBlocker } = useImage()
  const add = useAddToMessage()
  return (
    <>
      <IconButton icon="at" label="Add to the message" onClick={() => add(`debugger ${id}`)} />
      <ControlButton
        variant="quiet"
        title="End the process, and run its ensure: blocks"
        blocker={runnerBlocker}
        onClick={() => attempt(() => topic.control('debugStep', { id, action: 'drop' }))}
      >
        Drop
      </ControlButton>
    </>
  )
}

function Outcome({ info, state }: { info: DebuggerInfo; state?: DebuggerState }): VNode {
  const isValue = info.state === 'finished' && !info.failed && info.origin !== 'test'
  const isPass = info.origin === 'test' && state?.state === 'finished' && !state.failed
  // A mended method is in the image before it is in the files.
  const exportFirst = state?.mismatch?.differences.some(({ cause }) => cause === 'image')
  const label = exportFirst ? 'Export and run again' : 'Run it again'
  return (
    <section class="panel-section panel-scroll" aria-label="Outcome">
      {isValue ? (
        <CodeBlock source={info.text} language="smalltalk" />
      ) : (
        <p class="plain-text" data-tone={isPass && !state.stale ? 'success' : undefined}>
          {info.text}
        </p>
      )}
      {state?.mismatch && <Notice tone="warning">{describeMismatch(state.mismatch)}</Notice>}
      {info.origin === 'test' && (
        <DebugTestButton test={info.subject} label={label} exportFirst={exportFirst} />
      )}
    </section>
  )
}
