// Installs and builds, each only if its inputs have changed. It runs before any package is
// installed, so it uses Node's built-ins alone. It is also npm's `prepare` script, by which
// `npm pack` and an install from git get a build.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { filesIn, SOURCES, STAMP } from './sources.mjs'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))

const [major, minor] = process.versions.node.split('.').map(Number)
if (major < 20 || (major === 20 && minor < 20)) {
  console.error(`pharo-relay needs Node 20.20 or later, and this is ${process.version}.`)
  process.exit(1)
}

// npm would report success, and leave a link to a clone that it then deletes. With --install-links
// it would unpack two copies into one folder at once.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
  console.error('npm cannot install pharo-relay globally straight from git.')
  console.error('Run `npm pack` with the same URL, and `npm install -g` the file that it makes.')
  process.exit(1)
}

const digest = (paths) => {
  const hash = createHash('sha256')
  for (const file of paths.flatMap(filesIn)) hash.update(`${file}\0`).update(readFileSync(file))
  return hash.digest('hex')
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

// An npm that runs this script hands down its own flags, such as --global and --dry-run. Without
// --ignore-scripts this one would run it again, and no package here needs its install script.
const INSTALL =
  'npm ci --include=dev --no-global --no-dry-run --ignore-scripts --no-audit --no-fund'
if (!isInstalled()) run('Installing packages', `${INSTALL} --prefix .`)

const OUTPUTS = [
  STAMP,
  'dist/cli/main.js',
  'dist/api/index.js',
  'dist/worker/index.js',
  'dist/web/index.html',
]
const configuration = readdirSync('.').filter((name) => /\.(json|toml|ts)$/.test(name))
const sources = digest([
  ...new Set(Object.values(SOURCES).flat()),
  'scripts',
  ...configuration.sort(),
])
if (!OUTPUTS.every(existsSync) || readFileSync(STAMP, 'utf8') !== sources) {
  run('Building', 'node scripts/build.mjs')
  writeFileSync(STAMP, sources)
}
