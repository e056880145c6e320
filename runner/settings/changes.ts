import type { SettingChanges } from '../../shared/features/settings/schema.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { excerpt, parseJson } from '../../shared/support/text.ts'
import { fieldName } from '../system/files/json-file.ts'
import { SETTINGS_FILE } from './index.ts'
import { isSettingKey, KEYS, SETTING_KEYS, type SettingKey, type SettingLevel } from './keys.ts'

/** Checked values by key. Undefined unsets a key. */
export type Changes = ReadonlyMap<SettingKey, unknown>

const LEVELS: readonly SettingLevel[] = ['topic', 'global', 'machine']

/** Whether `key` may be changed at this level: for a topic, from a device, or on the machine. */
export function mayChange(key: SettingKey, from: SettingLevel): boolean {
  return LEVELS.indexOf(SETTING_KEYS[key].level) <= LEVELS.indexOf(from)
}

/** Every change passes through here, so this enforces the allow-list. */
export function checkChanges(changes: SettingChanges, from: SettingLevel): Changes {
  return new Map(
    Object.entries(changes).map(([key, value]) => {
      if (!isSettingKey(key)) throw unknownSetting(key, KEYS)
      if (!mayChange(key, from)) throw notFromHere(key)
      return [key, value === null || value === undefined ? undefined : checkValue(key, value)]
    }),
  )
}

export function unknownSetting(key: string, known: readonly string[]): Problem {
  const near = known.filter((each) => key !== '' && each.toLowerCase().includes(key.toLowerCase()))
  const remedy =
    near.length > 0 ? `Did you mean ${near.join(' or ')}?` : '`pharo-relay settings` lists them.'
  return new Problem('notFound', `There is no setting "${excerpt(key, 60)}". ${remedy}`)
}

function notFromHere(key: SettingKey): Problem {
  return new Problem(
    'invalid',
    SETTING_KEYS[key].level === 'machine'
      ? `"${key}" names programs to run or where a login goes, so neither a device nor a topic may set it. Edit ${SETTINGS_FILE} on the runner's machine, or use \`pharo-relay settings\` there.`
      : `"${key}" holds for all topics. Set it in the global settings.`,
  )
}

function checkValue(key: SettingKey, given: unknown): unknown {
  const { type, schema } = SETTING_KEYS[key]
  const value = type === 'json' && typeof given === 'string' ? (parseJson(given) ?? given) : given
  const parsed = schema.safeParse(value)
  // Parsing would strip the fields of a list or an object that only other programs know.
  if (parsed.success) return type === 'json' ? value : parsed.data
  const [issue] = parsed.error.issues
  const field = fieldName([key, ...(issue?.path ?? [])])
  const found = type === 'json' ? '' : `, not ${excerpt(JSON.stringify(value), 40)}`
  throw new Problem('invalid', `"${field}" ${issue?.message}${found}. Nothing was changed.`)
}
