import type { SettingView } from '../../shared/protocol/settings.ts'
import { mayChange } from './changes.ts'
import { readGlobalSettings, topicOverrides } from './index.ts'
import { KEYS, type Reach, SETTING_KEYS } from './keys.ts'

/** Every setting, as one who changes them `from` there sees it. */
export async function viewSettings(
  root: string,
  from: Reach,
  overrides?: object,
): Promise<SettingView[]> {
  const global = await readGlobalSettings(root)
  const own = topicOverrides(overrides)
  return KEYS.map((key) => {
    const { label, description, type, unit, choices, reach, fallback } = SETTING_KEYS[key]
    const inherited = global[key] ?? fallback
    // Commands and their environments may hold keys to services, so they stay on the machine.
    const values = (reach !== 'machine' || from === 'machine') && {
      value: own[key] ?? inherited ?? null,
      fallback: (from === 'topic' ? inherited : fallback) ?? null,
    }
    return {
      key,
      ...values,
      source: key in own ? 'topic' : key in global ? 'global' : 'default',
      ...{ label, description, type, unit, choices },
      globalOnly: reach !== 'topic',
      editable: mayChange(key, from),
    }
  })
}
