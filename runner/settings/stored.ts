import * as z from 'zod/mini'
import { Flag } from '../system/files/values.ts'
import { KEYS, SETTING_KEYS, type SettingKey, type Settings } from './keys.ts'

interface FormerKey {
  readonly name: string
  readonly schema: z.ZodMiniType
}

/** The names under which older versions of pharo-agentic-browser wrote a key. */
export const FORMER_KEYS: Partial<Record<SettingKey, FormerKey>> = {
  initialPromptSkill: {
    name: 'useStBuddySkillOnInitialPrompt',
    schema: z.pipe(
      Flag,
      z.transform((isOn) => (isOn ? SETTING_KEYS.initialPromptSkill.fallback : '')),
    ),
  },
  monitoringIntervalSeconds: {
    name: 'stallMonitoringIntervalSeconds',
    schema: SETTING_KEYS.monitoringIntervalSeconds.schema,
  },
}

const fields = Object.fromEntries([
  ...KEYS.map((key) => [key, z.nullish(SETTING_KEYS[key].schema)] as const),
  ...Object.values(FORMER_KEYS).map(({ name, schema }) => [name, z.nullish(schema)] as const),
])

/** The keys that a file sets. Null counts as absent, and unknown keys are skipped. */
export const StoredSettings: z.ZodMiniType<Partial<Settings>> = z.pipe(
  z.object(fields, 'must hold an object of settings'),
  z.transform((found) =>
    Object.fromEntries(
      KEYS.flatMap((key) => {
        const value = found[key] ?? found[FORMER_KEYS[key]?.name ?? key]
        return value === undefined || value === null ? [] : [[key, value]]
      }),
    ),
  ),
)
