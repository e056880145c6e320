import './storage.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect, useMemo } from 'preact/hooks'
import type { TopicInfo } from '../../../shared/client/workspace/workspace-view.ts'
import {
  bringBack,
  DEFAULT_OFFLOAD_DAYS,
  offloadable,
  offloadTopics,
} from '../../../shared/features/storage/client.ts'
import type { TopicSizes } from '../../../shared/features/storage/schema.ts'
import {
  describeUse,
  formatBytes,
  parseLimit,
  setStorageLimit,
  topicSizes,
} from '../../../shared/features/storage/usage.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { useClient } from '../../state/session.ts'
import { Activity } from '../../ui/activity.tsx'
import { AsyncAction } from '../../ui/async-action.ts'
import { Button } from '../../ui/button.tsx'
import { count } from '../../ui/count.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { Failure } from '../../ui/failure.tsx'
import { Field } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form.tsx'
import { useClosed } from '../../ui/use-submit.ts'
import { knownUse, refreshUse, toneOf } from './known-use.ts'
import { TopicRows } from './topic-rows.tsx'

const AGES = [90, DEFAULT_OFFLOAD_DAYS, 7, 0]

export function StorageDialog({ onClose }: { onClose(): void }): VNode {
  const client = useClient()
  const closed = useClosed()
  const action = useMemo(() => new AsyncAction<string>(), [])
  const sizes = useSignal<TopicSizes | undefined>(undefined)
  const days = useSignal(DEFAULT_OFFLOAD_DAYS)
  const progress = useSignal('')
  const isSettingLimit = useSignal(false)

  /** Shows `label` until `work` ends, and then its outcome beside the new sizes. */
  function act(label: string, work: () => Promise<string>): void {
    async function refresh(): Promise<void> {
      await refreshUse(client)
      sizes.value = await topicSizes(client)
    }
    progress.value = label
    void action.run(() => work().finally(refresh))
  }
  useEffect(() => act('Counting…', async () => ''), [client])

  const offload = (topics: readonly TopicInfo[]): void =>
    act('Offloading…', async () => {
      const onProgress = (done: number, total: number): void => {
        progress.value = `Offloading ${done + 1} of ${total}…`
      }
      const results = await offloadTopics(client, { topics, onProgress, signal: closed })
      const freed = `Freed ${formatBytes(results.reduce((sum, { freed }) => sum + freed, 0))}.`
      const failed = results.filter(({ error }) => error)
      if (!failed[0]) return freed
      const cause = `${failed[0].topic.title}: ${failed[0].error}`
      throw new Problem('failed', `${freed} ${count(failed.length, 'topic')} failed. ${cause}`)
    })
  const restore = (topic: TopicInfo): void =>
    act('Bringing back…', async () => {
      await bringBack(client, topic)
      return `The relay has all of “${topic.title}”.`
    })

  const use = knownUse.value
  const { busy, value: outcome, error } = action.state.value
  const old = sizes.value ? offloadable(client, sizes.value, days.value) : []
  return (
    <>
      <Dialog title="Storage" onClose={onClose}>
        <div class="stack">
          {use && (
            <div>
              <div class="storage-row">
                <p>{describeUse(use)}</p>
                <Button onClick={() => (isSettingLimit.value = true)}>Set limit</Button>
              </div>
              {use.limit !== null && (
                <progress
                  class="storage-bar"
                  aria-label="Storage used"
                  data-tone={toneOf(use) ?? 'accent'}
                  value={use.bytes}
                  max={use.limit}
                />
              )}
            </div>
          )}
          <Field
            label="Offload archived topics"
            hint="They move to their runner's disk, so back it up. You can still search and read them while that runner is online."
          >
            {(control) => (
              <select
                {...control}
                value={days.value}
                onChange={({ currentTarget }) => (days.value = Number(currentTarget.value))}
              >
                {AGES.map((age) => (
                  <option key={age} value={age}>
                    {age > 0 ? `Quiet for ${age} days` : 'Of any age'}
                  </option>
                ))}
              </select>
            )}
          </Field>
          {sizes.value && (
            <TopicRows
              sizes={sizes.value}
              disabled={busy}
              onOffload={(topic) => offload([topic])}
              onBringBack={restore}
            />
          )}
          <div class="dialog-footer">
            {busy && <Activity label={progress.value} />}
            {outcome && <p role="status">{outcome}</p>}
            <Failure error={error} />
            <Button
              variant="primary"
              disabled={busy || old.length === 0}
              onClick={() => offload(old)}
            >
              {offloadLabel(sizes.value && old.length, days.value)}
            </Button>
          </div>
        </div>
      </Dialog>
      {isSettingLimit.value && <LimitDialog onClose={() => (isSettingLimit.value = false)} />}
    </>
  )
}

/** `topics` is undefined until they have been counted. */
function offloadLabel(topics: number | undefined, days: number): string {
  if (topics === undefined) return 'Offload'
  if (topics > 0) return `Offload ${count(topics, 'topic')}`
  return days > 0 ? 'None that old to offload' : 'None to offload'
}

function LimitDialog({ onClose }: { onClose(): void }): VNode {
  const client = useClient()
  const limit = knownUse.peek()?.limit
  async function save(text: string): Promise<void> {
    await setStorageLimit(client, parseLimit(text))
    await refreshUse(client)
  }
  return (
    <FormDialog
      title="Storage limit"
      verb="Save"
      action={(field) => save(field('limit'))}
      onClose={onClose}
    >
      <Field
        label="Limit"
        hint="Such as 20 GB, or none. You are warned at 80%. Cloudflare's free plan has 5 GB."
      >
        {(control) => (
          <input {...control} name="limit" defaultValue={limit ? formatBytes(limit) : 'none'} />
        )}
      </Field>
    </FormDialog>
  )
}
