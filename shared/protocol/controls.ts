import type * as z from 'zod/mini'
import { FEATURE_CONTROLS } from '../features/index.ts'
import { IMAGE_CONTROLS } from './image-calls.ts'
import { SESSION_CONTROLS } from './session.ts'

/** Things that a device may have a topic do. Each runs once, and does not wait behind prompts. */
export const CONTROLS = { ...IMAGE_CONTROLS, ...SESSION_CONTROLS, ...FEATURE_CONTROLS }

export type ControlName = keyof typeof CONTROLS
export type ControlParams<Name extends ControlName> = z.infer<(typeof CONTROLS)[Name]['params']>
export type ControlResult<Name extends ControlName> = z.infer<(typeof CONTROLS)[Name]['result']>

export function isControlName(name: string): name is ControlName {
  return Object.hasOwn(CONTROLS, name)
}
