import { signal } from '@preact/signals'
import '../ui/field.css'
import type { VNode } from 'preact'
import type { Arrangement, TopicOrder } from '../../shared/client/workspace/arrange.ts'
import { SEARCH_CHARS } from '../../shared/protocol/search.ts'
import { Status } from '../../shared/protocol/status.ts'
import { readLocal, writeLocal } from '../platform/local-text.ts'
import { labelOf } from '../topic/status.tsx'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { VERBATIM } from '../ui/verbatim.ts'

const SORT = 'topic-order'
const ORDERS: [TopicOrder, string][] = [
  ['updated', 'Sort by activity'],
  ['created', 'Sort by newest'],
  ['title', 'Sort by title'],
]

/** Only the order outlasts a reload: a forgotten filter would hide topics that need a human. */
export const arrangement = signal<Arrangement>({
  sort: ORDERS.find(([order]) => order === readLocal(SORT))?.[0] ?? 'updated',
})

export function arrange(changes: Arrangement): void {
  arrangement.value = { ...arrangement.peek(), ...changes }
  if (changes.sort) writeLocal(SORT, changes.sort)
}

export function ListControls(): VNode {
  const { sort, filter = '', status } = arrangement.value
  return (
    <search class="list-controls">
      <input
        {...VERBATIM}
        type="search"
        class="field-control"
        aria-label="Search topics"
        placeholder="Search"
        maxLength={SEARCH_CHARS}
        value={filter}
        onInput={(event) => arrange({ filter: event.currentTarget.value })}
      />
      <Menu icon="list" label="Sort and filter">
        {ORDERS.map(([order, label]) => (
          <MenuItem key={order} checked={sort === order} onSelect={() => arrange({ sort: order })}>
            {label}
          </MenuItem>
        ))}
        <hr />
        {[undefined, ...Status.options].map((each) => (
          <MenuItem key={each} checked={status === each} onSelect={() => arrange({ status: each })}>
            {each ? labelOf(each) : 'Any status'}
          </MenuItem>
        ))}
      </Menu>
    </search>
  )
}
