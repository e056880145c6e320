// Release 0.1.0, built from the repository's history with today's packages.
import { execFileSync } from 'node:child_process'
import { mkdir, symlink } from 'node:fs/promises'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const COMMIT = '5b0ad72'
const CHECKOUT = fileURLToPath(new URL('../../..', import.meta.url))

/** Builds it in a new folder `dir`, and returns the path of its command. */
export async function buildRelease(dir: string) {
  await mkdir(dir)
  const archive = join(dir, 'source.tar')
  execFileSync('git', ['archive', '--output', archive, COMMIT], { cwd: CHECKOUT })
  execFileSync('tar', ['-xf', archive], { cwd: dir })
  await symlink(join(CHECKOUT, 'node_modules'), join(dir, 'node_modules'), 'junction')
  execFileSync(process.execPath, ['.ci/build.mjs', 'cli', 'worker', 'web'], { cwd: dir })
  return join(dir, 'dist/cli/main.js')
}
