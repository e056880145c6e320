import * as z from 'zod/mini'
import type { Home } from '../home/home.ts'

const KEY = 'runner-name'

/** The flag, which is remembered, else the last one given. */
export async function runnerName(home: Home, flag?: string): Promise<string | undefined> {
  if (flag !== undefined) await home.store.set(KEY, flag)
  return flag ?? home.read(KEY, z.string())
}
