import './sync.css'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { describeLoad } from '../../../shared/features/sync/load.ts'
import type { Difference, SyncReport, SyncResult } from '../../../shared/features/sync/schema.ts'
import { useImage } from '../../image/image-state.ts'
import { type QueryAnswer, useQuery } from '../../image/use-query.ts'
import { useRevision } from '../../image/use-revision.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { Activity } from '../../ui/activity.tsx'
import { IconButton } from '../../ui/button.tsx'
import { ControlButton } from '../../ui/control-button.tsx'
import { count } from '../../ui/count.ts'
import { EmptyState } from '../../ui/empty-state.tsx'
import { Failure } from '../../ui/failure.tsx'
import { Notice } from '../../ui/notice.tsx'
import { ShowMore } from '../../ui/show-more.tsx'
import { attempt } from '../../ui/toast.tsx'
import { Baselines } from '../projects/index.ts'
import { LazySyncHistory } from '../undo/index.tsx'
import { Differences } from './differences.tsx'
import { PackagesForm } from './packages-form.tsx'
import { useSync } from './sync-state.ts'

const LINES_AT_FIRST = 5

export function SyncTab(): VNode {
  const { syncing, refresh } = useSync()
  const { imageBlocker } = useImage()
  const answer = useReport()
  const { error, value: result } = syncing.state.value
  useEffect(() => () => syncing.dismiss(), [syncing])
  return (
    <>
      <div class="panel-section panel-scroll sync">
        <PackagesForm />
        <Baselines onLoaded={refresh} />
        <AlwaysExport />
        {result && <LoadProblems result={result} />}
        {!imageBlocker && <Report answer={answer} />}
        <LazySyncHistory />
      </div>
      <div class="sync-outcome">
        <Failure error={error} />
      </div>
      <Actions report={imageBlocker ? undefined : answer.value} />
    </>
  )
}

/** Reloads the report whenever either side may have changed. An earlier image's report is dropped. */
function useReport(): QueryAnswer<SyncReport> {
  const { topic } = useOpenTopic()
  const { refreshes } = useSync()
  const { packages, turn } = topic.head.value.card ?? {}
  const revision = JSON.stringify([refreshes.value, packages, turn, useRevision()])
  const answer = useQuery('syncStatus', { topic: topic.id }, revision, { wakesImage: true })
  return answer.outdated ? {} : answer
}

function AlwaysExport(): VNode | null {
  const { topic } = useOpenTopic()
  const { runnerBlocker } = useImage()
  const { value: on } = useQuery('alwaysExport', { topic: topic.id }, useRevision('image'))
  if (!on) return null
  const turnOff = (
    <ControlButton
      blocker={runnerBlocker}
      onClick={() => attempt(() => topic.control('setAlwaysExport', { on: false }))}
    >
      Turn off
    </ControlButton>
  )
  return (
    <Notice tone="muted" action={turnOff}>
      Always export is on: changes in the image go to this folder without a question.
    </Notice>
  )
}

/** What went wrong in this device's last import. */
function LoadProblems({ result }: { result: SyncResult }): VNode | null {
  const lines = describeLoad(result)
  if (lines.length === 0) return null
  const failed = result.notLoaded?.length ?? 0
  const title = failed > 0 ? 'The import is incomplete' : 'Imported, with warnings'
  return (
    <section class="differences" aria-label={title} role="alert">
      <h2 data-tone={failed > 0 ? 'danger' : 'warning'}>{title}</h2>
      <ShowMore items={lines} atFirst={LINES_AT_FIRST}>
        {(line, index) => (
          <Notice key={index} tone={index < failed ? 'danger' : 'warning'}>
            {line}
          </Notice>
        )}
      </ShowMore>
    </section>
  )
}

function Report({ answer: { value: report, error } }: { answer: QueryAnswer<SyncReport> }): VNode {
  if (error) return <Failure error={error} />
  if (!report) return <Activity label="Comparing the image with the files…" />
  const { paused, skipped = [] } = report
  if (paused) return <Notice tone="warning" role="status">{`Sync is paused. ${paused}`}</Notice>
  return (
    <>
      {report.differences.length > 0 ? (
        <Differences report={report} />
      ) : (
        <NoDifferences report={report} />
      )}
      {skipped.length > 0 && (
        <Notice tone="muted">
          {`Not compared, since the packages above leave them out: ${skipped.join(', ')}.`}
        </Notice>
      )}
    </>
  )
}

function NoDifferences({ report: { packages, dir } }: { report: SyncReport }): VNode {
  if (packages.length === 0) {
    return (
      <EmptyState icon="list" title="No packages to sync">
        Name this topic's packages above, to keep them in step between the image and its files.
      </EmptyState>
    )
  }
  return (
    <EmptyState icon="done" title="In sync">
      The image and the files agree on {count(packages.length, 'package')}. Change either, and the
      difference shows here. <small class="sync-dir">{dir}</small>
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
