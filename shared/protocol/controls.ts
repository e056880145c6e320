import type * as z from 'zod/mini'
import { FORK_CONTROLS } from '../features/fork/schema.ts'
import { GOAL_CONTROLS } from '../features/goals/schema.ts'
import { OBJECT_CONTROLS } from '../features/inspector/objects.ts'
import { LIFECYCLE_CONTROLS } from '../features/lifecycle/schema.ts'
import { RUN_CONTROLS } from '../features/orchestration/schema.ts'
import { REVIEW_CONTROLS } from '../features/review/schema.ts'
import { SETTINGS_CONTROLS } from '../features/settings/schema.ts'
import { SYNC_CONTROLS } from '../features/sync/schema.ts'
import { WATCH_CONTROLS } from '../features/sync/watch.ts'
import { UNDO_CONTROLS } from '../features/undo/schema.ts'
import { IMAGE_CONTROLS } from './image.ts'
import { SESSION_CONTROLS } from './session.ts'

/** Things that a device may have a topic do. Each runs once, and does not wait behind prompts. */
export const CONTROLS = {
  ...FORK_CONTROLS,
  ...GOAL_CONTROLS,
  ...IMAGE_CONTROLS,
  ...OBJECT_CONTROLS,
  ...REVIEW_CONTROLS,
  ...LIFECYCLE_CONTROLS,
  ...RUN_CONTROLS,
  ...SESSION_CONTROLS,
  ...SETTINGS_CONTROLS,
  ...SYNC_CONTROLS,
  ...UNDO_CONTROLS,
  ...WATCH_CONTROLS,
}

export type ControlName = keyof typeof CONTROLS
export type ControlParams<Name extends ControlName> = z.infer<(typeof CONTROLS)[Name]['params']>
export type ControlResult<Name extends ControlName> = z.infer<(typeof CONTROLS)[Name]['result']>

export function isControlName(name: string): name is ControlName {
  return Object.hasOwn(CONTROLS, name)
}
