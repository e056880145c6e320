import type { ComponentChildren, VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { useImage } from '../../image/image-state.ts'
import type { QueryAnswer } from '../../image/use-query.ts'
import { Activity } from '../../ui/activity.tsx'
import { AsyncAction } from '../../ui/async-action.ts'
import { ControlButton } from '../../ui/control-button.tsx'
import { Failure } from '../../ui/failure.tsx'
import { Notice } from '../../ui/notice.tsx'

/** Pharo ends its lines with a carriage return, which a page does not show. */
export function withNewlines(text: string): string {
  return text.replace(/\r\n?/g, '\n')
}

export function InspectorSection({
  title,
  children,
}: {
  title: string
  children: ComponentChildren
}): VNode {
  return (
    <section class="inspector-section" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  )
}

/** Shown while a query is loading, or after it has failed. */
export function QueryStatus({ answer: { error } }: { answer: QueryAnswer<unknown> }): VNode {
  const { runnerBlocker } = useImage()
  if (runnerBlocker) return <Notice tone="warning">{runnerBlocker}</Notice>
  return error ? <Failure error={error} /> : <Activity label="Loading…" />
}

export function OpenInPharo({ open }: { open(): Promise<unknown> }): VNode {
  const { imageBlocker } = useImage()
  const task = useMemo(() => new AsyncAction<string>(), [])
  const { busy, value, error } = task.state.value
  const onClick = (): Promise<void> => task.run(() => open().then(() => 'Opened in Pharo.'))
  return (
    <>
      <ControlButton blocker={imageBlocker} busy={busy} onClick={onClick}>
        Open in Pharo
      </ControlButton>
      <span class="hint" role="status">
        {value}
      </span>
      <Failure error={error} />
    </>
  )
}
