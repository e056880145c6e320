import './disclosure.css'
import { useSignal } from '@preact/signals'
import type { ComponentChildren, VNode } from 'preact'
import { Icon } from './icon.tsx'

interface Props {
  class: string
  summary: ComponentChildren
  /** Applies until the user opens or closes it. */
  openByDefault?: boolean
  children: ComponentChildren
}

/** Its content is rendered only while it is open. */
export function Disclosure({
  class: extra,
  summary,
  openByDefault = false,
  children,
}: Props): VNode {
  const chosen = useSignal<boolean | undefined>(undefined)
  const open = chosen.value ?? openByDefault
  return (
    <div class={extra}>
      <button
        type="button"
        class="row-button disclosure"
        aria-expanded={open}
        onClick={() => (chosen.value = !open)}
      >
        {summary}
        <Icon name="chevron" size={14} />
      </button>
      {open && children}
    </div>
  )
}
