// `npm run test:pharo`: finds a Pharo, and runs Vitest's `pharo` project on it.
import { spawnSync } from 'node:child_process'

if (!process.env.PHARO_VM || !process.env.PHARO_IMAGE) {
  console.log('Skipped: there is no Pharo. Set PHARO_VM and PHARO_IMAGE.')
  process.exit(0)
}
const args = ['vitest', 'run', '--project', 'pharo', '--maxWorkers=1', ...process.argv.slice(2)]
process.exit(spawnSync('npx', args, { stdio: 'inherit' }).status ?? 1)
