// `npm run test:pharo`: finds a Pharo, and runs Vitest's `pharo` project on it.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { findPharo, withInteropServer } from './install.ts'

const scratch = mkdtempSync(join(tmpdir(), 'pharo-'))
try {
  const pharo = await findPharo(process.env, resolve('.cache/pharo'))
  if (pharo) {
    const image = await withInteropServer(pharo, scratch)
    const env = { ...process.env, PHARO_VM: pharo.vm, PHARO_IMAGE: image }
    const args = ['vitest', 'run', '--project', 'pharo', ...process.argv.slice(2)]
    process.exitCode = spawnSync('npx', args, { env, stdio: 'inherit' }).status ?? 1
  } else {
    console.log(
      'Skipped the tests on Pharo. Set PHARO_VM and PHARO_IMAGE, or PHARO_VERSION to download it.',
    )
  }
} catch (error) {
  console.error(error.message, error.cause?.message ?? '')
  process.exitCode = 1
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
