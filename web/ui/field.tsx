import './field.css'
import type { ComponentChildren, VNode } from 'preact'
import { useId } from 'preact/hooks'

interface Props {
  label: string
  hint?: ComponentChildren
  /** Renders the control, which must take these attributes. */
  children(control: { id: string; class: string; 'aria-describedby'?: string }): VNode
}

export function Field({ label, hint, children }: Props): VNode {
  const id = useId()
  const hintId = hint ? `${id}-hint` : undefined
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, class: 'field-control', 'aria-describedby': hintId })}
      {hint && (
        <p id={hintId} class="hint">
          {hint}
        </p>
      )}
    </div>
  )
}
