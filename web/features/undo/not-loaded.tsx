import { signal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect, useMemo } from 'preact/hooks'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import { describeLoad } from '../../../shared/features/sync/load.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { useImage } from '../../image/image-state.ts'
import { useRevision } from '../../image/use-revision.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { perTopic } from '../../state/per-topic.ts'
import { useClient } from '../../state/session.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { Button } from '../../ui/button.tsx'
import { WithCommands } from '../../ui/notice.tsx'

const NAMES_SHOWN = 5

/** Definitions whose version in the files is not in the image. A topic's cards share this list. */
const useUnloaded = perTopic(({ topic }) => {
  const names = signal<ReadonlySet<string>>(new Set())
  let asked: string | undefined
  async function refresh(client: RelayClient, revision: string): Promise<void> {
    if (asked === revision) return
    asked = revision
    const params = { topic: topic.id }
    const report = await client.query(topic.runner, 'syncStatus', params).catch(() => undefined)
    const unloaded = report?.differences.filter(({ side }) => side !== 'image') ?? []
    if (asked === revision) names.value = new Set(unloaded.map(({ name }) => name))
  }
  return { names, refresh }
})

/** Says which of a turn's definitions are in the files alone, and offers to import them. */
export function NotLoadedNotice({ names }: { names: readonly string[] }): VNode | null {
  const { imageBlocker } = useImage()
  const isWorking = useOpenTopic().topic.head.value.card?.turn !== undefined
  // Comparing after each of a working agent's edits would keep the image busy for nothing.
  return imageBlocker || isWorking ? null : <Unloaded names={names} />
}

function Unloaded({ names }: { names: readonly string[] }): VNode | null {
  const client = useClient()
  const { topic } = useOpenTopic()
  const unloaded = useUnloaded()
  const revision = `${useRevision()} ${topic.head.value.card?.lastTurn?.id}`
  const importing = useMemo(() => new AsyncAction<void>(), [])
  useEffect(() => void unloaded.refresh(client, revision), [client, unloaded, revision])

  async function importFiles(): Promise<void> {
    const result = await topic.control('sync', { direction: 'import' })
    if (result.notLoaded?.length) throw new Problem('failed', describeLoad(result).join(' '))
  }

  const missing = names.filter((name) => unloaded.names.value.has(name))
  if (missing.length === 0) return null
  const more = missing.length > NAMES_SHOWN ? ` and ${missing.length - NAMES_SHOWN} more` : ''
  const { busy, error } = importing.state.value
  return (
    <div class="changes-footer">
      <p data-tone={error ? 'danger' : 'warning'} role={error ? 'alert' : 'status'}>
        <WithCommands
          text={
            error ?? `Not loaded in the image: ${missing.slice(0, NAMES_SHOWN).join(', ')}${more}`
          }
        />
      </p>
      <Button variant="quiet" disabled={busy} onClick={() => importing.run(importFiles)}>
        {busy ? 'Importing…' : 'Import'}
      </Button>
    </div>
  )
}
