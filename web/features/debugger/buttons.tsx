// The ways into a debugger from the rest of a topic's page.

import './debugger.css'
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { isOpen } from '../../../shared/features/debugger/schema.ts'
import type { ItemOf } from '../../../shared/transcript/items.ts'
import { useImage } from '../../image/image-state.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { Button } from '../../ui/button.tsx'
import { ControlButton } from '../../ui/control-button.tsx'
import { count } from '../../ui/count.ts'
import { Icon } from '../../ui/icon.tsx'
import { StatusLabel } from '../../ui/status-label.tsx'
import { attempt } from '../../ui/toast.tsx'
import { useClosed } from '../../ui/use-submit.ts'
import { useDebuggers, useShowDebugger } from './debuggers.ts'
import { lookOf } from './status.ts'

function useIsOpen(id: string | undefined): boolean {
  return useDebuggers().all.value.some((each) => each.id === id && isOpen(each))
}

/** Shown only while that debugger is open. */
export function DebugButton({ id }: { id: string | undefined }): VNode | null {
  const show = useShowDebugger()
  if (!useIsOpen(id)) return null
  return (
    <Button class="debug-button" data-harmless onClick={() => show(id)}>
      Debug
    </Button>
  )
}

interface TestProps {
  /** As SUnit prints it, or as `Class>>selector`. */
  test: string
  /** The debugger that its run left, if it was run by itself. */
  id?: string
  label?: string
  exportFirst?: boolean
}

/** Unless the test is still suspended, runs it again, as Pharo does. */
export function DebugTestButton({
  test,
  id,
  label = 'Debug',
  exportFirst,
}: TestProps): VNode | null {
  const { topic } = useOpenTopic()
  const { imageBlocker } = useImage()
  const show = useShowDebugger()
  const closed = useClosed()
  const task = useMemo(() => new AsyncAction(), [])
  if (useIsOpen(id)) return <DebugButton id={id} />
  // An inherited test prints as `Sub(Super)>>#test`.
  const [, className, selector] = /^([^(>]+)(?:\(.+?\))?>>#?([^(]+)/.exec(test) ?? []
  if (!className || !selector) return null
  const debug = async (): Promise<void> => {
    if (exportFirst) await topic.control('sync', { direction: 'export' })
    const state = await topic.control('debugTest', { className, selector })
    // A slow test must not pull the user back from wherever they have gone.
    if (!closed.aborted) show(state.id)
  }
  return (
    <ControlButton
      class="debug-button"
      blocker={imageBlocker}
      busy={task.state.value.busy}
      onClick={() => task.run(() => attempt(debug))}
    >
      {label}
    </ControlButton>
  )
}

/** Under a tool call whose output names a debugger. */
export function ToolDebugButton({ tool }: { tool: ItemOf<'tool'> }): VNode | null {
  const output = tool.content.map((part) => (part.type === 'text' ? part.body.text : '')).join('\n')
  const id = /Suspended in debugger (\S+)\./.exec(output)?.[1]
  return id ? <DebugButton id={id} /> : null
}

/** Above the composer while a process waits, whoever started it. */
export function DebuggerBanner(): VNode | null {
  const show = useShowDebugger()
  const [newest, ...others] = useDebuggers().all.value.filter(isOpen)
  if (!newest) return null
  return (
    <button
      type="button"
      class="card row-button debugger-banner"
      onClick={() => show(others.length === 0 ? newest.id : undefined)}
    >
      <StatusLabel {...lookOf(newest)} />
      <span class="truncate">{newest.subject}</span>
      {others.length > 0 && <span class="hint">and {count(others.length, 'other')}</span>}
      <Icon name="chevron" size={14} />
    </button>
  )
}
