import './search.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import {
  describeUnsearched,
  type SearchResults,
  search,
} from '../../../shared/features/search/client.ts'
import { paths } from '../../state/router.ts'
import { searchMatch } from '../../state/search-match.ts'
import { useClient } from '../../state/session.ts'
import { Activity } from '../../ui/activity.tsx'
import { ListRow } from '../../ui/list-row.tsx'
import { Notice } from '../../ui/notice.tsx'
import { attempt } from '../../ui/toast.tsx'

const TYPING_MS = 250

export function TranscriptResults({ text }: { text: string }): VNode {
  const client = useClient()
  const found = useSignal<(SearchResults & { text: string }) | undefined>(undefined)
  const online = client.runners.value.map((runner) => runner.online && runner.id).join()

  useEffect(() => {
    let wanted = true
    async function ask(): Promise<void> {
      const results = await search(client, text)
      if (wanted) found.value = { ...results, text }
    }
    const timer = setTimeout(() => attempt(ask), TYPING_MS)
    return () => {
      wanted = false
      clearTimeout(timer)
    }
  }, [client, text, online, client.state.value.phase])

  if (found.value?.text !== text)
    return (
      <div class="list-note hint">
        <Activity label="Searching…" />
      </div>
    )
  const { hits, more, unsearched } = found.value
  return (
    <section aria-label="In transcripts">
      <p class="list-note hint" role="status">
        {hits.length === 0
          ? 'No matches in transcripts. Try fewer or other words.'
          : `In transcripts${more ? `: the newest ${hits.length}` : ''}`}
      </p>
      {unsearched.map((each) => (
        <Notice key={each.runner.id} tone="warning">
          {describeUnsearched(each)}
        </Notice>
      ))}
      <ul class="plain-list">
        {hits.map(({ topic, item, title, at, snippet }) => (
          <ListRow
            key={`${topic}/${item}`}
            href={paths.topic(topic)}
            title={title}
            at={at}
            onClick={() => (searchMatch.value = { topic, item, phrase: snippet.match })}
          >
            <span class="snippet hint">
              {snippet.before}
              <mark>{snippet.match}</mark>
              {snippet.after}
            </span>
          </ListRow>
        ))}
      </ul>
    </section>
  )
}
