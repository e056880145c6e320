import type { TopicSummary } from '../../../shared/protocol/workspace-frames.ts'

/** What notifications need to know of the workspace. */
export interface WorkspaceFacts {
  topics(): TopicSummary[]
  isOnline(runner: string): boolean
  /** When a live socket that is looking at `topic` was last heard from, if there is one. */
  lastSeen(topic: string): number | undefined
}
