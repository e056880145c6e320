import * as z from 'zod/mini'
import type { Home } from '../home/home.ts'

const KEY = 'deployment'

export const USUAL_NAME = 'pharo-relay'

/** What a home keeps about the Worker that it deploys. */
export const Deployment = z.object({ name: z.string(), account: z.string(), secret: z.string() })
export type Deployment = z.infer<typeof Deployment>

export function loadDeployment(home: Home): Promise<Deployment | undefined> {
  return home.read(KEY, Deployment)
}

export function saveDeployment({ store }: Home, deployment: Deployment): Promise<void> {
  return store.set(KEY, deployment)
}

/** The name of the Worker behind a workers.dev address. */
export function workerNameOf(url: string | undefined): string | undefined {
  return url && /^https:\/\/([^.]+)\.[^/]+\.workers\.dev$/.exec(url)?.[1]
}
