// What each part of dist/ is built from. It uses Node's built-ins alone, as prepare.mjs must.
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'

/** A digest of the sources of the last whole build. Any other build removes it. */
export const STAMP = 'dist/.sources'

export const SOURCES = {
  worker: ['shared', 'worker'],
  cli: ['shared', 'runner', 'wrangler.toml'],
  web: ['shared', 'web', 'vite.config.ts'],
}

export function filesIn(path) {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats?.isDirectory()) return stats ? [path] : []
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)))
}
