import * as z from 'zod/mini'

/** Tells a form how to ask for a value. A device shows a type that it does not know as `json`. */
export type SettingType = 'flag' | 'number' | 'text' | 'choice' | 'json'

/** One setting and its value, with all that a dialog or a terminal needs to show and edit it. */
export const SettingView = z.object({
  key: z.string(),
  label: z.string(),
  description: z.string(),
  type: z.string(),
  unit: z.optional(z.string()),
  choices: z.optional(z.array(z.object({ value: z.string(), label: z.string() }))),
  globalOnly: z.boolean(),
  /** Whether whoever asked may change it here. */
  editable: z.boolean(),
  /** Absent where it stays on the runner's machine. */
  value: z.optional(z.unknown()),
  source: z.enum(['default', 'global', 'topic']),
  /** What `value` becomes once it is unset. */
  fallback: z.optional(z.unknown()),
})
export type SettingView = z.infer<typeof SettingView>

/** New values by key. Null unsets a key. */
export const SettingChanges = z.record(z.string(), z.unknown())
export type SettingChanges = z.infer<typeof SettingChanges>
