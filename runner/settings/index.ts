import { join } from 'node:path'
import { readJsonFile } from '../system/files/json-file.ts'
import { KEYS, SETTING_KEYS, type Settings } from './keys.ts'
import { StoredSettings } from './stored.ts'

export type { Settings } from './keys.ts'

export const SETTINGS_FILE = 'ab-settings.json'

export const DEFAULT_SETTINGS = Object.fromEntries(
  KEYS.map((key) => [key, SETTING_KEYS[key].fallback]),
) as Settings

/** The settings in the root's file. A missing file sets nothing, and a broken one throws. */
export async function readGlobalSettings(root: string): Promise<Partial<Settings>> {
  return (await readJsonFile(join(root, SETTINGS_FILE), StoredSettings)) ?? {}
}

/** Keeps only the overrides that a topic is allowed to have. */
export function topicOverrides(overrides: object = {}): Partial<Settings> {
  const allowed = Object.entries(overrides).filter(([name]) =>
    KEYS.some((key) => key === name && SETTING_KEYS[key].level === 'topic'),
  )
  return allowed.length > 0 ? StoredSettings.parse(Object.fromEntries(allowed)) : {}
}

/** The root's current settings, with a topic's overrides applied. */
export async function readSettings(root: string, overrides?: object): Promise<Settings> {
  return { ...DEFAULT_SETTINGS, ...(await readGlobalSettings(root)), ...topicOverrides(overrides) }
}
