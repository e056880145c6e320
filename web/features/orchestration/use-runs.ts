import { needsHuman } from '../../../shared/client/workspace/workspace-view.ts'
import { listRuns, type RunInfo } from '../../../shared/features/orchestration/client.ts'
import { useClient } from '../../state/session.ts'

export interface ListedRun extends RunInfo {
  /** Whether one of its topics waits for an answer. */
  readonly asking: boolean
}

/** The newest first. */
export function useRuns(): ListedRun[] {
  const client = useClient()
  const asking = client.topics.value.filter(needsHuman).map(({ partOf }) => partOf?.run)
  return listRuns(client).map((run) => ({ ...run, asking: asking.includes(run.id) }))
}
