import '../ui/field.css'
import type { VNode } from 'preact'
import { SEARCH_CHARS } from '../../shared/features/search/schema.ts'
import { lazyMenu } from '../palette/lazy-menu.tsx'
import { VERBATIM } from '../ui/verbatim.ts'
import { arrange, arrangement } from './arrangement.ts'

const ListMenu = lazyMenu(async () => (await import('./list-menu.tsx')).ListMenu)

export function ListControls(): VNode {
  const { filter = '' } = arrangement.value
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
      <ListMenu icon="filter" label="Sort and filter" />
    </search>
  )
}
