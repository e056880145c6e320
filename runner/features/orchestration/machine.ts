import type { RunnerOptions } from '../../options.ts'
import type { TopicDeps } from '../../topics/deps.ts'

/** What runs need of the runner. */
export type Machine = Pick<RunnerOptions, 'root' | 'dataDir' | 'report'> &
  Pick<TopicDeps, 'agents' | 'directories' | 'settings'>
