import './code-editor.css'
import type { ComponentProps, VNode } from 'preact'
import { VERBATIM } from '../ui/verbatim.ts'

type Props = Omit<ComponentProps<'textarea'>, 'value' | 'class' | 'onInput' | 'onKeyDown'> & {
  label: string
  value: string
  onEdit(source: string): void
  /** Called on Ctrl+S or ⌘S, as in Pharo. */
  onAccept(): void
}

/** A field for a method's source, in which a phone corrects nothing. */
export function CodeEditor({ label, onEdit, onAccept, ...rest }: Props): VNode {
  function onKeyDown(event: KeyboardEvent): void {
    if (!(event.metaKey || event.ctrlKey) || event.key !== 's') return
    event.preventDefault()
    onAccept()
  }
  return (
    <textarea
      {...VERBATIM}
      {...rest}
      class="code-editor"
      aria-label={label}
      autoCorrect="off"
      onInput={({ currentTarget }) => onEdit(currentTarget.value)}
      onKeyDown={onKeyDown}
    />
  )
}
