import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { formatMention } from '../../../shared/smalltalk/mentions.ts'
import { draggableWord } from '../../composer/word-drag.ts'
import { useAddToMessage } from '../../state/use-add-to-message.ts'
import { IconButton } from '../../ui/button.tsx'
import { filterByName } from '../../ui/filter.ts'
import { Icon } from '../../ui/icon.tsx'
import { VERBATIM } from '../../ui/verbatim.ts'
import { VirtualList } from '../../ui/virtual-list.tsx'
import { type CodeLocation, useBrowser } from './browser-state.ts'

export interface CodeListRow {
  readonly name: string
  readonly note?: string
  /** The class or method that this row adds to a message. */
  readonly code?: CodeRef
  readonly opens: CodeLocation
}

/** A list that can be filtered. `noun` names its rows, in the plural. */
export function CodeList({ noun, rows }: { noun: string; rows: readonly CodeListRow[] }): VNode {
  const { enter, trail } = useBrowser()
  const filter = useSignal('')
  const found = useMemo(
    () => filterByName(rows, ({ name }) => name, filter.value),
    [rows, filter.value],
  )
  const visited = found.findIndex(({ opens }) => leadsTo(opens, trail.peek()))
  return (
    <>
      <div class="browse-filter">
        <input
          {...VERBATIM}
          class="field-control"
          type="search"
          aria-label={`Filter ${noun}`}
          placeholder={`Filter ${noun} (${rows.length})`}
          value={filter.value}
          onInput={({ currentTarget }) => (filter.value = currentTarget.value)}
          onKeyDown={({ key }) => key === 'Enter' && found[0] && enter(found[0].opens)}
        />
      </div>
      {found.length === 0 && (
        <p class="panel-section hint">
          {filter.value
            ? `No ${noun} match. Try fewer letters.`
            : `No ${noun} here. Go back, or ask the agent for some.`}
        </p>
      )}
      <VirtualList
        key={filter.value}
        label={noun}
        items={found}
        reveal={filter.value ? 0 : visited}
      >
        {(row) => <CodeRow row={row} />}
      </VirtualList>
    </>
  )
}

function CodeRow({ row: { name, note, code, opens } }: { row: CodeListRow }): VNode {
  const { enter } = useBrowser()
  const add = useAddToMessage()
  const mention = code && formatMention(code)
  return (
    <div class="code-row" {...(mention && draggableWord(mention))}>
      <button type="button" onClick={() => enter(opens)}>
        <span class="truncate">{name}</span>
        {note && <small>{note}</small>}
        {!mention && <Icon name="chevron" size={14} />}
      </button>
      {mention && <IconButton icon="at" label={`Add ${mention}`} onClick={() => add(mention)} />}
    </div>
  )
}

function leadsTo(step: CodeLocation, end: CodeLocation): boolean {
  if (step.source) return JSON.stringify(step.source) === JSON.stringify(end.source)
  return step.className ? step.className === end.className : step.package === end.package
}
