import type { ComponentChildren, Ref, VNode } from 'preact'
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
import { type Place, useBrowser } from './browser-state.ts'

export const OWN_NOTE = 'this topic'

export interface CodeListRow {
  readonly name: string
  /** A second, smaller line. */
  readonly detail?: string
  readonly note?: string
  readonly indent?: number
  /** The class or method that this row adds to a message. */
  readonly code?: CodeRef
  readonly opens: Place
}

interface ListProps {
  /** Names the rows, in the plural. */
  noun: string
  rows: readonly CodeListRow[]
}

/** A list that can be filtered. `children` stand beside the filter. */
export function CodeList({
  noun,
  rows,
  children,
}: ListProps & { children?: ComponentChildren }): VNode {
  const filter = useBrowser().current.value.filter.value
  const found = useMemo(() => filterByName(rows, ({ name }) => name, filter), [rows, filter])
  return (
    <>
      <div class="browse-filter">
        <FilterField
          label={`Filter ${noun}`}
          placeholder={`Filter ${noun} (${rows.length})`}
          first={found[0]}
        />
        {children}
      </div>
      {found.length === 0 && (
        <p class="panel-section hint">
          {filter ? `No ${noun} match. Try fewer letters.` : `No ${noun} here.`}
        </p>
      )}
      <CodeRows noun={noun} rows={found} />
    </>
  )
}

interface FilterProps {
  label: string
  placeholder: string
  /** The row that Enter opens. */
  first: CodeListRow | undefined
  field?: Ref<HTMLInputElement>
}

export function FilterField({ label, placeholder, first, field }: FilterProps): VNode {
  const { enter, current } = useBrowser()
  const { filter } = current.value
  return (
    <input
      {...VERBATIM}
      ref={field}
      class="field-control"
      type="search"
      aria-label={label}
      placeholder={placeholder}
      value={filter.value}
      onInput={({ currentTarget }) => (filter.value = currentTarget.value)}
      onKeyDown={({ key }) => key === 'Enter' && first && enter(first.opens)}
    />
  )
}

/** Starts at the row that was opened last, if any. */
export function CodeRows({ noun, rows }: ListProps): VNode {
  const { filter, protocol, opened } = useBrowser().current.value
  const visited = useMemo(() => {
    const wanted = JSON.stringify(opened)
    return wanted ? rows.findIndex(({ opens }) => JSON.stringify(opens) === wanted) : 0
  }, [rows, opened])
  return (
    <VirtualList
      key={`${protocol.value}/${filter.value}`}
      label={noun}
      items={rows}
      reveal={visited}
    >
      {(row) => <CodeRow row={row} />}
    </VirtualList>
  )
}

function CodeRow({ row }: { row: CodeListRow }): VNode {
  const { name, detail, note, indent = 0, code, opens } = row
  const { enter } = useBrowser()
  const add = useAddToMessage()
  const mention = code && formatMention(code)
  return (
    <div class="virtual-row code-row" {...(mention && draggableWord(mention))}>
      <button type="button" onClick={() => enter(opens)}>
        <span class="code-name" style={{ '--indent': indent }}>
          <span class="truncate">{name}</span>
          {detail && <span class="hint truncate">{detail}</span>}
        </span>
        {note && <small>{note}</small>}
        {!mention && <Icon name="chevron" size={14} />}
      </button>
      {mention && <IconButton icon="at" label={`Add ${mention}`} onClick={() => add(mention)} />}
    </div>
  )
}

interface Coverage {
  from: 'image' | 'files'
  rows?: readonly unknown[]
  total?: number
}

/** Says so when a list is not of the image, or not whole. */
export function ListLimits({ of: { from, rows = [], total = 0 } }: { of: Coverage }): VNode | null {
  const notes = [
    from === 'files' && "From the topic's Tonel files",
    total > rows.length && `Only the first ${rows.length} of ${total}`,
  ].filter(Boolean)
  return notes.length > 0 ? <p class="browse-origin hint">{notes.join('. ')}</p> : null
}
