import type { ComponentChildren, VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { useImage } from '../../image/image-state.ts'
import type { Answer } from '../../image/use-query.ts'
import { Activity } from '../../ui/activity.tsx'
import { ControlButton } from '../../ui/control-button.tsx'
import { Failure } from '../../ui/failure.tsx'
import { Notice } from '../../ui/notice.tsx'
import { Task } from '../../ui/task.ts'

/** Pharo ends its lines with a carriage return, which a page does not show. */
export function withNewlines(text: string): string {
  return text.replace(/\r\n?/g, '\n')
}

export function Section({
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
export function Unanswered({ answer: { error } }: { answer: Answer<unknown> }): VNode {
  const { runnerBlocker } = useImage()
  if (runnerBlocker) return <Notice tone="warning">{runnerBlocker}</Notice>
  return error ? <Failure error={error} /> : <Activity label="Loading…" />
}

export function OpenInPharo({ open }: { open(): Promise<unknown> }): VNode {
  const { imageBlocker } = useImage()
  const task = useMemo(() => new Task<string>(), [])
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
