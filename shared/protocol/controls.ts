import type * as z from 'zod/mini'
import { FORK_CONTROLS } from './fork.ts'
import { GOAL_CONTROLS } from './goal.ts'
import { IMAGE_CONTROLS } from './image.ts'
import { LIFECYCLE_CONTROLS } from './lifecycle.ts'
import { OBJECT_CONTROLS } from './objects.ts'
import { REVIEW_CONTROLS } from './review.ts'
import { RUN_CONTROLS } from './run.ts'
import { SESSION_CONTROLS } from './session.ts'
import { SETTINGS_CONTROLS } from './settings.ts'
import { SYNC_CONTROLS } from './sync.ts'
import { UNDO_CONTROLS } from './undo.ts'
import { WATCH_CONTROLS } from './watch.ts'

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
