import { hostname } from 'node:os'
import * as z from 'zod/mini'
import { Home, locateHome } from '../home/home.ts'
import type { Context } from './action.ts'

export const openHome = (context: Context): Promise<Home> => Home.open(locateHome(context.home))
export const createHome = (context: Context): Promise<Home> => Home.create(locateHome(context.home))

const RUNNER_NAME_KEY = 'runner-name'

export function machineName(): string {
  return hostname().replace(/\.local$/, '')
}

/** The flag, which is remembered, else the last one given. */
export async function runnerName(home: Home, flag?: string): Promise<string | undefined> {
  if (flag !== undefined) await home.store.set(RUNNER_NAME_KEY, flag)
  return flag ?? home.read(RUNNER_NAME_KEY, z.string())
}
