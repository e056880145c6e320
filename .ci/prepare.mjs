// Installs and builds, each only if its inputs have changed. It runs before any package is
// installed, so it uses Node's built-ins alone.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))

const [major, minor] = process.versions.node.split('.').map(Number)
if (major < 20 || (major === 20 && minor < 20)) {
  console.error(`pharo-relay needs Node 20.20 or later, and this is ${process.version}.`)
  process.exit(1)
}

const digest = (paths) => {
  const hash = createHash('sha256')
  for (const file of paths.flatMap(filesIn)) hash.update(`${file}\0`).update(readFileSync(file))
  return hash.digest('hex')
}

function filesIn(path) {
  if (!existsSync(path)) return []
  if (!statSync(path).isDirectory()) return [path]
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)))
}

/** Asks npm's own record, so that an install by hand counts too. */
function isInstalled() {
  const record = 'node_modules/.package-lock.json'
  if (!existsSync(record)) return false
  const [wanted, present] = ['package-lock.json', record].map(
    (file) => JSON.parse(readFileSync(file, 'utf8')).packages,
  )
  return Object.entries(wanted).every(([path, { version, optional }]) =>
    path in present ? present[path].version === version : path === '' || optional,
  )
}

function run(activity, command) {
  console.error(`${activity}…`)
  // Progress goes to standard error: standard output may be meant for --json.
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] })
  if (status === 0) return
  console.error(`${activity} failed. Mend what \`${command}\` reports above, and try again.`)
  process.exit(1)
}

if (!isInstalled()) run('Installing packages', 'npm ci --include=dev --no-audit --no-fund')

const STAMP = 'dist/.sources'
const OUTPUTS = [
  STAMP,
  'dist/cli/main.js',
  'dist/api/index.js',
  'dist/worker/index.js',
  'dist/web/index.html',
]
const configuration = readdirSync('.').filter((name) => /\.(json|toml|ts)$/.test(name))
const sources = digest([
  'shared',
  'worker',
  'runner',
  'web',
  '.ci/build.mjs',
  '.ci/build-cli.mjs',
  ...configuration.sort(),
])
if (!OUTPUTS.every(existsSync) || readFileSync(STAMP, 'utf8') !== sources) {
  run('Building', 'npm run --silent build')
  writeFileSync(STAMP, sources)
}
