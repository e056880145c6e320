import './palette.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useId, useLayoutEffect, useRef } from 'preact/hooks'
import { useClient } from '../state/session.ts'
import { TopicStatus } from '../status/topic-status.tsx'
import { count } from '../ui/count.ts'
import { Icon } from '../ui/icon.tsx'
import { attempt } from '../ui/toast.tsx'
import { VERBATIM } from '../ui/verbatim.ts'
import { offered } from './actions.ts'
import { findEntries, type PaletteEntry } from './entries.ts'
import { ChordKeys } from './keys.tsx'
import { SHORTCUTS } from './shortcuts.ts'

const { label: TITLE } = SHORTCUTS.palette

interface Props {
  onSearch(text: string): void
  onClose(): void
}

export function Palette({ onSearch, onClose }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null)
  const chosen = useRef<PaletteEntry | undefined>(undefined)
  const id = useId()
  const query = useSignal('')
  // The selection is kept by key, because topics may reorder while the palette is open.
  const activeKey = useSignal('')
  const text = query.value.trim()
  const search = { key: 'search', label: `Search for “${text}”`, run: () => onSearch(text) }
  const found = findEntries(text, useClient().allTopics.value, offered.value)
  const entries = [...found.filter(({ label }) => label !== TITLE), ...(text ? [search] : [])]
  const active = entries.find(({ key }) => key === activeKey.value) ?? entries[0]
  const at = active ? entries.indexOf(active) : 0
  useLayoutEffect(() => dialog.current?.showModal(), [])

  function choose(entry: PaletteEntry | undefined): void {
    chosen.current = entry
    dialog.current?.close()
  }

  // The palette has restored the focus by now, so a dialog opened next restores it there too.
  function finish(): void {
    onClose()
    if (chosen.current) void attempt(chosen.current.run)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const next = { ArrowDown: (at + 1) % entries.length, ArrowUp: at - 1 }[event.key]
    if (event.isComposing || (next === undefined && event.key !== 'Enter')) return
    event.preventDefault()
    if (next === undefined) choose(active)
    else activeKey.value = entries.at(next)?.key ?? ''
  }

  return (
    <dialog ref={dialog} class="palette" aria-label={TITLE} closedby="any" onClose={finish}>
      <div class="palette-field">
        <Icon name="search" />
        <input
          {...VERBATIM}
          role="combobox"
          aria-label={TITLE}
          aria-autocomplete="list"
          aria-expanded="true"
          aria-controls={id}
          aria-activedescendant={`${id}-${at}`}
          placeholder={TITLE}
          onInput={({ currentTarget }) => {
            query.value = currentTarget.value
            activeKey.value = ''
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      <div id={id} role="listbox" aria-label="Topics and actions">
        {entries.map((entry, index) => (
          <button
            key={entry.key}
            ref={entry === active ? reveal : undefined}
            id={`${id}-${index}`}
            type="button"
            class="row-button"
            role="option"
            tabIndex={-1}
            aria-selected={entry === active}
            onClick={() => choose(entry)}
          >
            <EntryView entry={entry} />
          </button>
        ))}
      </div>
      <p class="visually-hidden" role="status">
        {count(entries.length, 'result')}
      </p>
    </dialog>
  )
}

function EntryView({
  entry: { label, scope, topic, chord, checked },
}: {
  entry: PaletteEntry
}): VNode {
  return (
    <>
      <span class="truncate">{label}</span>
      {checked && <Icon name="check" size={16} />}
      {chord && <ChordKeys chord={chord} />}
      <small class="hint">{topic ? <TopicStatus topic={topic} /> : scope}</small>
    </>
  )
}

function reveal(option: HTMLElement | null): void {
  option?.scrollIntoView({ block: 'nearest' })
}
