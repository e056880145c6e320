// `pharo-relay/client`: the package's API for any runtime. It uses web-standard APIs only.

export { connectDevice, type DeviceOptions, webPlatform } from './client/connect.ts'
export { joinRelay } from './client/device/enrol.ts'
export { copyTopic } from './client/features/copy-topic.ts'
export { onEvents, type WorkspaceEvent } from './client/features/events.ts'
export { exportTopic } from './client/features/export-topic.ts'
export { type ForkOptions, forkTopic } from './client/features/fork-topic.ts'
export {
  clearGoal,
  type GoalEnd,
  goalEnd,
  onGoalEnd,
  pauseGoal,
  resumeGoal,
  setGoal,
} from './client/features/goals.ts'
export { readModelInput } from './client/features/inspection.ts'
export { RunFailure, type RunHandle } from './client/features/run-handle.ts'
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
} from './client/features/runs.ts'
export { search } from './client/features/search.ts'
export { changeSettings, listSettings } from './client/features/settings.ts'
export { isPass, runTests } from './client/features/tests.ts'
export {
  planUndo,
  redoTurn,
  restoreFromHistory,
  syncHistory,
  type UndoOptions,
  undoTurn,
} from './client/features/undo.ts'
export { memoryStore, type Platform, type Store } from './client/platform/platform.ts'
export { type NewTopic, RelayClient } from './client/relay-client.ts'
export type { TopicClient } from './client/topic/topic-client.ts'
export { arrangeTopics } from './client/workspace/arrange.ts'
export { findRunner } from './client/workspace/find-runner.ts'
export { findTopic } from './client/workspace/find-topic.ts'
export type { RunnerInfo, TopicInfo } from './client/workspace/workspace-view.ts'
export { orchestration, para, seq, task } from './orchestration/build.ts'
export type { TestRun, TestTarget } from './protocol/image.ts'
export { describeMismatch, type Mismatch } from './protocol/mismatch.ts'
export type { Inherited, Orchestration, Para, Seq, Step, Task } from './protocol/orchestration.ts'
export { isProblem, Problem, type ProblemCode } from './protocol/problem.ts'
export type { PlanMistake, Run, RunNode, RunState } from './protocol/run.ts'
export type { ChangesEntry, HistoryLine, UndoPlan } from './protocol/undo.ts'
export { commentOn, reviewPrompt } from './review/comments.ts'
export type { Item } from './transcript/items.ts'
