// npm run soak [-- --kills N --seed N]. Other flags go to Vitest.
// With PHARO_VM and PHARO_IMAGE, the images are copies of that one.
import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

const args = process.argv.slice(2).flatMap((arg) => arg.split(/(?<=^--(?:kills|seed))=/))

function takeNumber(flag) {
  const index = args.indexOf(flag)
  if (index < 0) return undefined
  const [, value] = args.splice(index, 2)
  if (/^[1-9]\d*$/.test(value)) return value
  console.error(`${flag} takes a whole number above 0, as in \`npm run soak -- ${flag} 20\`.`)
  process.exit(2)
}

const env = { ...process.env, SOAK_KILLS: takeNumber('--kills'), SOAK_SEED: takeNumber('--seed') }
if (env.PHARO_VM && env.PHARO_IMAGE) env.TEST_IMAGE = 'real'
const vitest = fileURLToPath(new URL('../../node_modules/vitest/vitest.mjs', import.meta.url))
const files = env.SOAK_KILLS ? ['tests/soak/soak.test.ts'] : ['tests/soak/', 'tests/mishaps/']
// One file at a time, so that the soak's progress can be read.
const argv = [vitest, 'run', ...files, '--maxWorkers=1', ...args]
process.exit(spawnSync(process.execPath, argv, { env, stdio: 'inherit' }).status ?? 1)
