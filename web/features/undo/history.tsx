import './changes.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { nameOfAuthor } from '../../../shared/features/sync/schema.ts'
import { restoreFromHistory } from '../../../shared/features/undo/client.ts'
import { describeReplaced } from '../../../shared/features/undo/describe.ts'
import type { HistoryItem, HistoryLine } from '../../../shared/features/undo/schema.ts'
import { CodeBlock } from '../../code/code-block.tsx'
import { useImage } from '../../image/image-state.ts'
import { useQuery } from '../../image/use-query.ts'
import { useRevision } from '../../image/use-revision.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { Activity } from '../../ui/activity.tsx'
import { ageOf } from '../../ui/age.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { Button } from '../../ui/button.tsx'
import { Disclosure } from '../../ui/disclosure.tsx'
import { Failure } from '../../ui/failure.tsx'
import { WithCommands } from '../../ui/notice.tsx'
import { ShowMore } from '../../ui/show-more.tsx'
import { toast } from '../../ui/toast.tsx'

/** What syncs and undos have overwritten or deleted, each with a button that brings it back. */
export function SyncHistory(): VNode {
  return (
    <Disclosure class="history" summary={<span class="history-title">History</span>}>
      <p class="hint">What was overwritten or deleted. Restore puts it back where it was.</p>
      <Page />
    </Disclosure>
  )
}

function Page({ after }: { after?: string | undefined }): VNode {
  const { topic } = useOpenTopic()
  const { runnerBlocker } = useImage()
  const showsOlder = useSignal(false)
  const { value, error } = useQuery('syncHistory', { topic: topic.id, after }, useRevision())
  if (error ?? runnerBlocker) return <Failure error={error ?? runnerBlocker} />
  if (!value) return <Activity label="Reading the history…" />
  if (value.entries.length === 0) return <p data-tone="muted">Nothing so far.</p>
  const older = showsOlder.value ? (
    <Page after={value.entries.at(-1)?.id} />
  ) : (
    <Button variant="quiet" onClick={() => (showsOlder.value = true)}>
      Show older
    </Button>
  )
  return (
    <>
      {value.entries.map((entry) => (
        <Entry key={entry.id} entry={entry} />
      ))}
      {value.more && older}
    </>
  )
}

function Entry({ entry }: { entry: HistoryLine }): VNode {
  const summary = (
    <>
      <span class="tool-title truncate">{describeReplaced(entry)}</span>
      <span class="status-label">{`By ${entry.cause}, ${ageOf(entry.at)}`}</span>
    </>
  )
  return (
    <Disclosure class="card tool" summary={summary}>
      <Details id={entry.id} />
    </Disclosure>
  )
}

function Details({ id }: { id: string }): VNode {
  const { topic } = useOpenTopic()
  const answer = useQuery('syncHistoryEntry', { topic: topic.id, id })
  const restoring = useMemo(() => new AsyncAction<void>(), [])
  const { busy, error = answer.error } = restoring.state.value
  async function restore(): Promise<void> {
    toast(`Restored ${describeReplaced(await restoreFromHistory(topic, id))}`)
  }
  return (
    <>
      <ShowMore items={answer.value?.items ?? []} atFirst={3}>
        {(item, index) => <Item key={index} item={item} />}
      </ShowMore>
      <div class="changes-footer">
        <p data-tone="danger" role={error ? 'alert' : undefined}>
          <WithCommands text={error ?? ''} />
        </p>
        <Button variant="quiet" icon="undo" disabled={busy} onClick={() => restoring.run(restore)}>
          {busy ? 'Restoring…' : 'Restore'}
        </Button>
      </div>
    </>
  )
}

function Item({ item: { name, side, author, text, ...item } }: { item: HistoryItem }): VNode {
  const language = item.package ? 'smalltalk' : (name.split('.').at(-1) ?? '')
  return (
    <div class="tool-section history-item">
      <p>
        {name}{' '}
        <span data-tone="muted">
          {`in the ${side}${author ? `, by ${nameOfAuthor(author)}` : ''}`}
          {text === undefined && ' (binary)'}
        </span>
      </p>
      {text && <CodeBlock source={text} language={language} />}
    </div>
  )
}
