import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import spawn from 'cross-spawn'

/**
 * Installs a pinned package in `target`, without its scripts. Processes that race each install on
 * their own, and the first to finish moves its copy into place.
 */
export async function installOnce(
  target: string,
  spec: string,
  finish?: (folder: string) => Promise<unknown>,
) {
  if (existsSync(target)) return
  await mkdir(dirname(target), { recursive: true })
  const scratch = await mkdtemp(join(dirname(target), 'installing-'))
  try {
    await npmInstall(scratch, spec)
    await finish?.(scratch)
    await rename(scratch, target)
  } catch (error) {
    if (!existsSync(target)) throw error
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}

async function npmInstall(folder: string, spec: string) {
  const flags = ['--prefix', folder, '--no-audit', '--no-fund', '--ignore-scripts']
  const npm = spawn('npm', ['install', ...flags, spec], { stdio: ['ignore', 'ignore', 'pipe'] })
  const exit = new Promise((resolve, reject) => npm.on('exit', resolve).on('error', reject))
  const [code, stderr] = await Promise.all([exit, text(npm.stderr)])
  if (code !== 0) throw new Error(`Could not install ${spec} for the tests:\n${stderr}`)
}
