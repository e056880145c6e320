import type { SettingView } from '../../shared/features/settings/schema.ts'
import { mayChange } from './changes.ts'
import { readGlobalSettings, topicOverrides } from './index.ts'
import { KEYS, SETTING_KEYS, type SettingLevel } from './keys.ts'

/** Every setting, as it is shown to someone who edits at the level `from`. */
export async function viewSettings(
  root: string,
  from: SettingLevel,
  overrides?: object,
): Promise<SettingView[]> {
  const global = await readGlobalSettings(root)
  const own = topicOverrides(overrides)
  return KEYS.map((key) => {
    const { label, description, type, unit, choices, level, fallback } = SETTING_KEYS[key]
    const inherited = global[key] ?? fallback
    // Commands and their environments may hold keys to services, so they stay on the machine.
    const values = (level !== 'machine' || from === 'machine') && {
      value: own[key] ?? inherited ?? null,
      fallback: (from === 'topic' ? inherited : fallback) ?? null,
    }
    return {
      key,
      ...values,
      source: key in own ? 'topic' : key in global ? 'global' : 'default',
      ...{ label, description, type, unit, choices },
      globalOnly: level !== 'topic',
      editable: mayChange(key, from),
    }
  })
}
