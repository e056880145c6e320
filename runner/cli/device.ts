import { hostname } from 'node:os'
import { Home, locateHome } from '../home/home.ts'
import type { Context } from './action.ts'

export const openHome = (context: Context): Promise<Home> => Home.open(locateHome(context.home))
export const createHome = (context: Context): Promise<Home> => Home.create(locateHome(context.home))

export function machineName(): string {
  return hostname().replace(/\.local$/, '')
}
