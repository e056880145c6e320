import './menu.css'
import { useSignal } from '@preact/signals'
import type { ComponentChildren, VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { IconButton } from './button.tsx'
import { Icon, type IconName } from './icon.tsx'

interface MenuProps {
  icon: IconName
  label: string
  children: ComponentChildren
}

export function Menu({ icon, label, children }: MenuProps): VNode {
  const open = useSignal(false)
  const trigger = useRef<HTMLButtonElement>(null)
  const list = useRef<HTMLDivElement>(null)
  const items = (): HTMLElement[] => [...(list.current?.querySelectorAll('button') ?? [])]
  const close = (): void => {
    trigger.current?.focus()
    open.value = false
  }

  useLayoutEffect(() => {
    if (!open.value) return undefined
    items()[0]?.focus()
    const dismiss = ({ target }: Event): void => {
      if (!trigger.current?.parentElement?.contains(target as Node)) open.value = false
    }
    addEventListener('pointerdown', dismiss)
    return () => removeEventListener('pointerdown', dismiss)
  }, [open.value])

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape' || event.key === 'Tab') close()
    const all = items()
    const at = all.indexOf(event.target as HTMLElement)
    const next = { ArrowDown: (at + 1) % all.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key]
    if (next === undefined) return
    event.preventDefault()
    all.at(next)?.focus()
  }

  return (
    <div class="menu-anchor">
      <IconButton
        ref={trigger}
        icon={icon}
        label={label}
        aria-haspopup="menu"
        aria-expanded={open.value}
        onClick={() => (open.value = !open.value)}
      />
      {open.value && (
        <div
          ref={list}
          class="popover menu"
          role="menu"
          aria-label={label}
          onClick={close}
          onKeyDown={onKeyDown}
        >
          {children}
        </div>
      )}
    </div>
  )
}

interface ItemProps {
  /** If set, the item is one of a group of radio choices. */
  checked?: boolean
  onSelect(): void
  children: ComponentChildren
}

export function MenuItem({ checked, onSelect, children }: ItemProps): VNode {
  const semantics =
    checked === undefined
      ? ({ role: 'menuitem' } as const)
      : ({ role: 'menuitemradio', 'aria-checked': checked } as const)
  return (
    <button
      type="button"
      class="row-button menu-item"
      tabIndex={-1}
      onClick={onSelect}
      {...semantics}
    >
      {children}
      {checked && <Icon name="check" size={16} />}
    </button>
  )
}
