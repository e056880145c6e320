import '../../ui/disclosure.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import type { DebuggerFrame } from '../../../shared/features/debugger/schema.ts'
import { Icon } from '../../ui/icon.tsx'
import { LazyObjectWalker } from '../inspector/index.tsx'

/** A frame's variables. Pressing one opens the inspector under it, which stays open across steps. */
export function Variables({ frame }: { frame: DebuggerFrame }): VNode {
  const opened = useSignal<string | undefined>(undefined)
  const { handle, version, variables } = frame
  return (
    <ul class="card plain-list debug-rows" aria-label="Variables">
      {variables.map(({ name, kind, text }, index) => {
        const key = `${kind} ${name}`
        const isOpen = opened.value === key
        return (
          <li key={key}>
            <button
              type="button"
              class="row-button disclosure variable"
              data-kind={kind}
              aria-expanded={isOpen}
              onClick={() => (opened.value = isOpen ? undefined : key)}
            >
              <span class="truncate">{name}</span>
              <code class="truncate">{text}</code>
              <Icon name="chevron" size={14} />
            </button>
            {isOpen && (
              <div class="inspector variable-inspector">
                <LazyObjectWalker key={version} handle={handle} path={[index]} name={name} />
              </div>
            )}
          </li>
        )
      })}
    </ul>
  )
}
