// `pharo-relay/client`: the package's API for any runtime. It uses web-standard APIs only.

export { connectDevice, type DeviceOptions, webPlatform } from './client/connect.ts'
export { joinRelay } from './client/enrol.ts'
export { onEvents, type WorkspaceEvent } from './client/events.ts'
export { findRunner } from './client/find-runner.ts'
export { findTopic } from './client/find-topic.ts'
export { type ForkOptions, forkTopic } from './client/fork-topic.ts'
export { type GoalEnd, goalEnd, onGoalEnd, setGoal } from './client/goals.ts'
export { readModelInput } from './client/inspection.ts'
export { memoryStore, type Platform, type Store } from './client/platform.ts'
export { type NewTopic, RelayClient } from './client/relay-client.ts'
export { RunFailure, type RunHandle } from './client/run-handle.ts'
export {
  checkRun,
  findRun,
  listRuns,
  openRun,
  PlanRefusal,
  type RunInfo,
  type RunOptions,
  run,
  startRun,
} from './client/runs.ts'
export { changeSettings, listSettings } from './client/settings.ts'
export type { TopicClient } from './client/topic-client.ts'
export type { RunnerInfo, TopicInfo } from './client/workspace-view.ts'
export { orchestration, para, seq, task } from './orchestration/build.ts'
export type { Inherited, Orchestration, Para, Seq, Step, Task } from './protocol/orchestration.ts'
export { isProblem, Problem, type ProblemCode } from './protocol/problem.ts'
export type { PlanMistake, Run, RunNode, RunState } from './protocol/run.ts'
export type { Item } from './transcript/items.ts'
