// `pharo-relay/client`: the package's API for any runtime. It uses web-standard APIs only.

export { connectDevice, type DeviceOptions } from './client/connect.ts'
export { joinRelay } from './client/device/enrol.ts'
export { memoryStore, type Platform, type Store, webPlatform } from './client/platform/platform.ts'
export { type NewTopic, RelayClient } from './client/relay-client.ts'
export type { TopicClient } from './client/topic/topic-client.ts'
export { arrangeTopics } from './client/workspace/arrange.ts'
export { failureOf, isUnread } from './client/workspace/attention.ts'
export { findRunner } from './client/workspace/find-runner.ts'
export { findTopic } from './client/workspace/find-topic.ts'
export type { RunnerInfo, TopicInfo } from './client/workspace/workspace-view.ts'
export { testChanges } from './features/analysis/client.ts'
export { exportTopic } from './features/export/client.ts'
export { type ForkOptions, forkTopic } from './features/fork/client.ts'
export {
  clearGoal,
  continueTopic,
  type GoalEnd,
  goalEnd,
  onGoalEnd,
  pauseGoal,
  resumeGoal,
  setGoal,
} from './features/goals/client.ts'
export { importSession, listSessions } from './features/handover/client.ts'
export type { AgentSession } from './features/handover/index.ts'
export { controlImage, listImages } from './features/images/client.ts'
export type { ImageAction } from './features/images/schema.ts'
export { groupByProject } from './features/inbox/projects.ts'
export { readModelInput } from './features/inspector/client.ts'
export { copyTopic } from './features/lifecycle/client.ts'
export { onEvents, type WorkspaceEvent } from './features/notifications/events.ts'
export { orchestration, para, seq, task } from './features/orchestration/build.ts'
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
} from './features/orchestration/client.ts'
export type {
  Inherited,
  Orchestration,
  Para,
  Seq,
  Step,
  Task,
} from './features/orchestration/plan.ts'
export { RunFailure, type RunHandle } from './features/orchestration/run-handle.ts'
export type { PlanMistake, Run, RunNode, RunState } from './features/orchestration/schema.ts'
export { answerQuestion } from './features/questions/client.ts'
export { type Question, questionOf } from './features/questions/schema.ts'
export { isPass, runTests } from './features/results/client.ts'
export { commentOn, reviewPrompt } from './features/review/comments.ts'
export { schedulePrompt } from './features/schedule/client.ts'
export { search } from './features/search/client.ts'
export { changeSettings, listSettings } from './features/settings/client.ts'
export { type StartOptions, startTopic } from './features/start/client.ts'
export {
  bringBack,
  type Offloaded,
  type OffloadOptions,
  offloadTopics,
} from './features/storage/client.ts'
export type { StorageUse } from './features/storage/schema.ts'
export { isNearlyFull, setStorageLimit, storageUse, topicSizes } from './features/storage/usage.ts'
export {
  planUndo,
  redoTurn,
  restoreFromHistory,
  syncHistory,
  type UndoOptions,
  undoTurn,
} from './features/undo/client.ts'
export type { HistoryLine, UndoPlan } from './features/undo/schema.ts'
export type { ChangesEntry } from './features/undo/state.ts'
export { describeMismatch } from './protocol/describe-mismatch.ts'
export type { ImageInfo, TestRun, TestTarget } from './protocol/image.ts'
export type { Mismatch } from './protocol/mismatch.ts'
export { isProblem, Problem, type ProblemCode } from './protocol/problem.ts'
export type { Item } from './transcript/items.ts'
