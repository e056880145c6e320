import { signal } from '@preact/signals'
import type { VNode } from 'preact'
import type { ControlResult } from '../../../shared/protocol/controls.ts'
import { useImage } from '../../image/image-state.ts'
import { useQuery } from '../../image/use-query.ts'
import { useRevision } from '../../image/use-revision.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { perTopic } from '../../state/per-topic.ts'
import { AsyncAction } from '../../ui/async-action.ts'
import { ControlButton } from '../../ui/control-button.tsx'
import { Failure } from '../../ui/failure.tsx'
import { Notice } from '../../ui/notice.tsx'
import { toast } from '../../ui/toast.tsx'

/** A load can take minutes, so its state outlives the tab. */
const useLoad = perTopic(({ topic }) => {
  const loading = new AsyncAction<ControlResult<'loadBaseline'>>()
  const chosen = signal('')
  const load = (name: string): Promise<void> =>
    loading.run(async () => {
      chosen.value = name
      const loaded = await topic.control('loadBaseline', { name })
      if (loaded.warnings.length === 0) toast(`Loaded BaselineOf${name}`)
      return loaded
    })
  return { state: loading.state, chosen, load }
})

/** A button for each baseline in the topic's folder. */
export function Baselines({ onLoaded }: { onLoaded(): void }): VNode | null {
  const { topic } = useOpenTopic()
  const { imageBlocker } = useImage()
  const { state, chosen, load } = useLoad()
  const { busy, error, value } = state.value
  const { dir, turn } = topic.head.value.card ?? {}
  const revision = JSON.stringify([dir, useRevision('files')])
  const names = useQuery('baselines', { topic: topic.id }, revision).value ?? []
  if (names.length === 0) return null
  return (
    <section class="stack" aria-label="Baselines">
      {names.map((name) => (
        <div key={name} class="panel-row">
          <span class="truncate">{`BaselineOf${name}`}</span>
          <ControlButton
            blocker={imageBlocker ?? (turn && 'The agent is working. Wait for it, or stop it.')}
            busy={busy && chosen.value === name}
            disabled={busy}
            onClick={() => load(name).then(onLoaded)}
          >
            Load with dependencies
          </ControlButton>
        </div>
      ))}
      <Failure error={error} />
      {value && value.warnings.length > 0 && (
        <Notice tone="warning" role="status">
          {['Loaded, with warnings.', ...value.warnings].join('\n')}
        </Notice>
      )}
    </section>
  )
}
