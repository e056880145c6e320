import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import type { QueryResult } from '../../../shared/protocol/queries.ts'
import { matchesAny } from '../../../shared/smalltalk/patterns.ts'
import { Answered } from '../../image/answered.tsx'
import { useQuery } from '../../image/use-query.ts'
import { useRevision } from '../../image/use-revision.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { filterByName } from '../../ui/filter.ts'
import { useBrowser } from './browser-state.ts'
import { type CodeListRow, CodeRows, FilterField, ListLimits, OWN_NOTE } from './code-list.tsx'

/** A search reads the whole image, so it waits for a pause in the typing. */
const PAUSE_MS = 200
const LABEL = 'Find a class, selector or package'

/** Lists the packages, with the topic's own first. Typing also finds classes and selectors. */
export function Finder({ takesFocus }: { takesFocus: boolean }): VNode {
  const { topic } = useOpenTopic()
  const revision = useRevision()
  const packages = useQuery('packages', { topic: topic.id }, revision)
  const patterns = topic.head.value.card?.packages ?? []
  const inFolder = useQuery('ownPackages', { topic: topic.id }, revision).value ?? []
  const own = patterns.length > 0 ? patterns : inFolder
  const rowsOf = (names: string[]): CodeListRow[] =>
    names
      .map((name): CodeListRow => {
        const note = matchesAny(own, name) ? OWN_NOTE : undefined
        return { name, note, opens: { kind: 'package', name } }
      })
      .sort((a, b) => Number(!a.note) - Number(!b.note))
  return (
    <Answered answer={packages}>
      {({ from, names }) => <Search from={from} packages={rowsOf(names)} takesFocus={takesFocus} />}
    </Answered>
  )
}

interface SearchProps {
  from: 'image' | 'files'
  packages: readonly CodeListRow[]
  takesFocus: boolean
}

function Search({ from, packages, takesFocus }: SearchProps): VNode {
  const text = useBrowser().current.value.filter.value.trim()
  const asked = useSettled(text)
  const { value, error } = useQuery('findNames', { topic: useOpenTopic().topic.id, text: asked })
  const found = asked === text ? value : undefined
  const names = found?.rows.map(rowOf) ?? []
  const isExact = ({ name }: CodeListRow): boolean => name.toLowerCase() === text.toLowerCase()
  const rows = [
    ...names.filter(isExact),
    ...filterByName(packages, ({ name }) => name, text),
    ...names.filter((row) => !isExact(row)),
  ]
  const field = useRef<HTMLInputElement>(null)
  useEffect(() => {
    if (takesFocus && !text) field.current?.focus()
  }, [])
  return (
    <>
      <div class="browse-filter">
        <FilterField field={field} label={LABEL} placeholder={LABEL} first={found && rows[0]} />
      </div>
      <ListLimits of={text && found ? found : { from }} />
      {text && error && <p class="browse-origin hint">Only packages were searched. {error}</p>}
      {rows.length === 0 && !error && (
        <p class="panel-section hint" role="status">
          {!text
            ? 'No packages here.'
            : found
              ? 'Nothing matches. Try fewer letters.'
              : 'Searching…'}
        </p>
      )}
      <CodeRows noun={text ? 'matches' : 'packages'} rows={rows} />
    </>
  )
}

function rowOf({
  name,
  package: home,
  isOwn,
}: QueryResult<'findNames'>['rows'][number]): CodeListRow {
  const note = isOwn ? OWN_NOTE : undefined
  if (!home) return { name, note, detail: 'selector', opens: { kind: 'implementors', name } }
  const code = { className: name, classSide: false }
  return { name, note, detail: `class in ${home}`, code, opens: { kind: 'class', name } }
}

function useSettled(text: string): string {
  const settled = useSignal(text)
  useEffect(() => {
    const timer = setTimeout(() => (settled.value = text), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [text])
  return settled.value
}
