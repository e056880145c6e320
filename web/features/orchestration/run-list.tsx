import './runs.css'
import type { VNode } from 'preact'
import { hasEnded } from '../../../shared/features/orchestration/run-handle.ts'
import { path, paths } from '../../state/router.ts'
import { useRunnerAbsence } from '../../status/topic-status.tsx'
import { ListRow } from '../../ui/list-row.tsx'
import { StatusLabel } from '../../ui/status-label.tsx'
import { ProgressBar, RunStatus } from './run-state.tsx'
import { type ListedRun, useRuns } from './use-runs.ts'

/** Shown above the topic list: the active runs, and failed ones until they are dismissed. */
export function ActiveRuns(): VNode | null {
  const runs = useRuns()
  const active = runs.filter((run) => !hasEnded(run))
  const failed = runs.filter(({ state, archived }) => state === 'failed' && !archived)
  if (active.length + failed.length === 0) return null
  return (
    <div class="active-runs">
      {failed.length > 0 && <RunList label="Failed runs" runs={failed} />}
      {active.length > 0 && <RunList label="Runs under way" runs={active} />}
    </div>
  )
}

export function RunList({ label, runs }: { label: string; runs: ListedRun[] }): VNode {
  return (
    <ul class="plain-list" aria-label={label}>
      {runs.map((run) => (
        <RunRow key={run.id} run={run} />
      ))}
    </ul>
  )
}

function RunRow({ run }: { run: ListedRun }): VNode {
  const href = paths.run(run.id)
  return (
    <ListRow href={href} title={run.title} at={run.updatedAt} current={path.value === href}>
      <RunSummary run={run} />
      {!hasEnded(run) && <ProgressBar {...run} />}
    </ListRow>
  )
}

export function RunSummary({ run }: { run: ListedRun }): VNode {
  const { state, done, total } = run
  const absence = useRunnerAbsence(run.runner)
  return (
    <span class="meta">
      {absence && !hasEnded(run) ? (
        <StatusLabel {...absence} />
      ) : (
        <RunStatus state={run.asking ? 'asking' : state} />
      )}
      {total > 0 && <span>{`${done} of ${total} done`}</span>}
    </span>
  )
}
