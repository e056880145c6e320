import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import spawn from 'cross-spawn'
import { minimalEnv } from '../processes.ts'
import type { Recipe } from './recipe.ts'

const CACHE = fileURLToPath(new URL('../../../.cache/agents', import.meta.url))

/**
 * Installs a pinned package once, and returns the folder of its programs. Test files that race
 * each install on their own, and the first to finish moves its copy into place.
 */
export async function install(
  name: string,
  { package: packageName, version, postinstall }: Recipe,
) {
  const target = join(CACHE, `${name}-${version}`)
  if (!existsSync(target)) {
    await mkdir(CACHE, { recursive: true })
    const scratch = await mkdtemp(join(CACHE, 'installing-'))
    try {
      await npmInstall(scratch, `${packageName}@${version}`)
      if (postinstall) {
        const script = join(scratch, 'node_modules', packageName, postinstall)
        await promisify(execFile)(process.execPath, [script], { env: minimalEnv(scratch) })
      }
      await rename(scratch, target)
    } catch (error) {
      if (!existsSync(target)) throw error
    } finally {
      await rm(scratch, { recursive: true, force: true })
    }
  }
  return join(target, 'node_modules', '.bin')
}

async function npmInstall(folder: string, spec: string) {
  const flags = ['--prefix', folder, '--no-audit', '--no-fund', '--ignore-scripts']
  const npm = spawn('npm', ['install', ...flags, spec], { stdio: ['ignore', 'ignore', 'pipe'] })
  const exit = new Promise((resolve, reject) => npm.on('exit', resolve).on('error', reject))
  const [code, stderr] = await Promise.all([exit, text(npm.stderr)])
  if (code !== 0) throw new Error(`Could not install ${spec} for the tests:\n${stderr}`)
}
