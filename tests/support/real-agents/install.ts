import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { installOnce } from '../install.ts'
import { minimalEnv } from '../processes.ts'
import type { Recipe } from './recipe.ts'

const CACHE = fileURLToPath(new URL('../../../.cache/agents', import.meta.url))

/** Installs a pinned agent once, and returns the folder of its programs. */
export async function install(
  name: string,
  { package: packageName, version, postinstall }: Recipe,
) {
  const target = join(CACHE, `${name}-${version}`)
  await installOnce(target, `${packageName}@${version}`, async (folder) => {
    if (!postinstall) return
    const script = join(folder, 'node_modules', packageName, postinstall)
    await promisify(execFile)(process.execPath, [script], { env: minimalEnv(folder) })
  })
  return join(target, 'node_modules', '.bin')
}
