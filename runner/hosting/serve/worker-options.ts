import { join } from 'node:path'
import type { WorkerOptions } from 'miniflare'
import { PUSH_HOSTS } from '../../../shared/protocol/push.ts'

/** The settings of wrangler.toml as Miniflare options. A test checks that they match. */
export function workerOptions(dist: string, secret: string, publicUrl?: string): WorkerOptions {
  return {
    // Part of the path of the stored objects: another name would hide every topic.
    name: 'pharo-relay',
    compatibilityDate: '2026-04-26',
    modulesRoot: join(dist, 'worker'),
    modules: [{ type: 'ESModule', path: join(dist, 'worker', 'index.js') }],
    bindings: {
      WORKSPACE_ID: 'main',
      PUSH_HOSTS: process.env.PHARO_RELAY_PUSH_HOSTS ?? PUSH_HOSTS,
      RELAY_SECRET: secret,
      LOCAL_ONLY: 'true',
      ...(publicUrl && { PUBLIC_URL: publicUrl }),
    },
    durableObjects: {
      TOPIC: { className: 'Topic', useSQLite: true },
      WORKSPACE: { className: 'Workspace', useSQLite: true },
      DEVICES: { className: 'Devices', useSQLite: true },
    },
    assets: {
      directory: join(dist, 'web'),
      binding: 'ASSETS',
      // Locally, static files also go through the Worker, so that it can refuse a foreign `Host`.
      routerConfig: { has_user_worker: true, invoke_user_worker_ahead_of_assets: true },
    },
  }
}
