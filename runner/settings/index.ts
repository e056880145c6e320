import { join } from 'node:path'
import * as z from 'zod/mini'
import { readJsonFile } from '../files/json-file.ts'
import { SETTING_KEYS } from './keys.ts'

export const SETTINGS_FILE = 'ab-settings.json'

const Settings = z.object(SETTING_KEYS, 'must hold an object of settings')
export type Settings = z.infer<typeof Settings>

/** The root's settings as they are now. No file means the defaults; a broken one is a Problem. */
export async function readSettings(root: string, overrides: object = {}): Promise<Settings> {
  const fromFile = await readJsonFile(join(root, SETTINGS_FILE), Settings)
  return Settings.parse({ ...fromFile, ...overrides })
}
