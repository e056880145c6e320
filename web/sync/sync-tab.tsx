import './sync.css'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import type { Difference, SyncReport } from '../../shared/protocol/sync.ts'
import { isText } from '../../shared/transcript/items.ts'
import { useImage } from '../image/image-state.ts'
import { type Answer, useQuery } from '../image/use-query.ts'
import { ControlButton } from '../panel/control-button.tsx'
import { useOpenTopic } from '../topic/open-topic.ts'
import { Activity } from '../ui/activity.tsx'
import { IconButton } from '../ui/button.tsx'
import { EmptyState } from '../ui/empty-state.tsx'
import { Failure } from '../ui/failure.tsx'
import { Notice } from '../ui/notice.tsx'
import { Differences } from './differences.tsx'
import { PackagesForm } from './packages-form.tsx'
import { useSync } from './sync-state.ts'

export function SyncTab(): VNode {
  const { syncing } = useSync()
  const { imageBlocker } = useImage()
  const answer = useReport()
  const { error } = syncing.state.value
  useEffect(() => () => syncing.dismiss(), [syncing])
  return (
    <>
      <div class="panel-section panel-scroll sync">
        <PackagesForm />
        {!imageBlocker && <Report answer={answer} />}
      </div>
      <div class="sync-outcome">
        <Failure error={error} />
      </div>
      <Actions report={imageBlocker ? undefined : answer.value} />
    </>
  )
}

/** Asks again after whatever may have changed either side. */
function useReport(): Answer<SyncReport> {
  const { topic } = useOpenTopic()
  const { refreshes } = useSync()
  const items = topic.items.value
  const revision = JSON.stringify([
    refreshes.value,
    topic.head.value.card?.packages,
    items.findLast((item) => !isText(item) && item.kind !== 'tool')?.item,
    items.filter((item) => item.kind === 'changes' && item.undone).length,
  ])
  return useQuery('syncStatus', { topic: topic.id }, revision)
}

function Report({ answer: { value: report, error } }: { answer: Answer<SyncReport> }): VNode {
  if (error) return <Failure error={error} />
  if (!report) return <Activity label="Comparing the image with the files…" />
  const { paused, packages, differences, dir } = report
  if (paused) return <Notice tone="warning" role="status">{`Sync is paused. ${paused}`}</Notice>
  if (differences.length > 0) return <Differences all={differences} />
  if (packages.length === 0) {
    return (
      <EmptyState icon="list" title="No packages to sync">
        Name this topic's packages above, to keep them in step between the image and its files.
      </EmptyState>
    )
  }
  return (
    <EmptyState icon="done" title="In sync">
      The image and the files agree. Change either, and the difference shows here.{' '}
      <small class="sync-dir">{dir}</small>
    </EmptyState>
  )
}

function Actions({ report }: { report: SyncReport | undefined }): VNode {
  const { keep, syncing, apply, refresh } = useSync()
  const { imageBlocker } = useImage()
  const { busy } = syncing.state.value
  const all = report?.differences ?? []
  const undecided = all.some(({ id, side }) => side === 'conflict' && !keep.value[id])
  const blocker =
    imageBlocker ?? report?.paused ?? (undecided ? 'Decide each conflict first.' : undefined)
  const has = (...sides: Difference['side'][]): boolean =>
    all.some(({ id, side }) => sides.includes((side === 'conflict' && keep.value[id]) || side))
  const button = (direction: 'import' | 'export', label: string, due: boolean): VNode => (
    <ControlButton
      variant={due ? 'primary' : 'secondary'}
      blocker={blocker}
      busy={busy && due}
      disabled={!due}
      onClick={() => apply(direction, all)}
    >
      {label}
    </ControlButton>
  )
  return (
    <div class="panel-actions">
      {button('import', has('lost') ? 'Restore to image' : 'Import to image', has('files', 'lost'))}
      {button('export', 'Export to files', has('image'))}
      <IconButton
        icon="refresh"
        label="Compare again"
        disabled={imageBlocker !== undefined}
        onClick={refresh}
      />
    </div>
  )
}
