import './dialog.css'
import type { ComponentChildren, VNode } from 'preact'
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks'
import { IconButton } from './button.tsx'

interface Props {
  title: string
  onClose(): void
  children: ComponentChildren
}

/** Open while it is rendered: a sheet on a phone, centred on a wider screen. */
export function Dialog({ title, onClose, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null)
  const titleId = useId()
  // A stray tap outside must not discard what was typed, or cancel what was asked for.
  const [isInUse, setInUse] = useState(false)
  useLayoutEffect(() => dialog.current?.showModal(), [])
  return (
    <dialog
      ref={dialog}
      class="dialog"
      aria-labelledby={titleId}
      closedby={isInUse ? 'closerequest' : 'any'}
      onInput={() => setInUse(true)}
      onSubmit={() => setInUse(true)}
      onClose={onClose}
    >
      <div class="dialog-header">
        <h2 id={titleId}>{title}</h2>
        <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </div>
      {children}
    </dialog>
  )
}
