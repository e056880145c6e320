// Runs the product in a scratch home, and rebuilds and restarts each part when its sources change.
// Usage: dev.mjs [FOLDER]. A folder that is named is kept, with its topics and paired browsers.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { filesIn, SOURCES } from './sources.mjs'

/** Polled, since Node's recursive watcher on Linux loses a file that an editor saves by renaming. */
const POLL_MS = 300
const CLI = 'dist/cli/main.js'
/** The relay lists the web app's files when it starts, so it restarts for those too. */
const SERVICE_OF = { worker: 'serve', web: 'serve', cli: 'runner' }

const [kept] = process.argv.slice(2)
const folder = kept ? resolve(kept) : mkdtempSync(join(tmpdir(), 'pharo-relay-dev-'))
const [home, root] = [join(folder, 'home'), join(folder, 'root')]
const env = { ...process.env, PHARO_RELAY_HOME: home, PHARO_RELAY_KEYCHAIN: 'off' }
const FLAGS = { serve: ['--port', '0'], runner: ['--root', root] }

const running = new Map()
const stopping = new AbortController()
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopping.abort())
process.chdir(fileURLToPath(new URL('..', import.meta.url)))
mkdirSync(root, { recursive: true })

try {
  await watch()
} finally {
  for (const service of ['runner', 'serve']) await stop(service)
  if (!kept) rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
}

async function watch() {
  const [built, tried] = [new Map(), new Map()]
  let invited = false
  while (!stopping.signal.aborted) {
    const states = Object.entries(SOURCES).map(([part, paths]) => [part, stateOf(paths)])
    const changed = states.some(([part, state]) => tried.get(part) !== state)
    const stale = states.filter(([part, state]) => built.get(part) !== state)
    for (const [part, state] of states) tried.set(part, state)
    if (changed) {
      for (const [part] of stale) built.delete(part)
      if (await reload(stale.map(([part]) => part))) {
        for (const [part, state] of stale) built.set(part, state)
        if (!invited) invited = await succeeds(CLI, 'pair')
        console.log(`Watching for changes. Reach it with: node ${CLI} --home ${home} …`)
      } else if (!stopping.signal.aborted) console.error('That failed. Waiting for a change.')
    }
    await sleep(POLL_MS)
  }
}

function stateOf(paths) {
  const stamp = (file) => `${file} ${statSync(file, { throwIfNoEntry: false })?.mtimeMs}`
  return paths.flatMap(filesIn).map(stamp).join('\n')
}

async function reload(parts) {
  console.log(`Building ${parts.join(', ')}…`)
  if (!(await succeeds('scripts/build.mjs', '--live', ...parts))) return false
  for (const service of ['serve', 'runner']) {
    if (running.has(service) && !parts.some((part) => SERVICE_OF[part] === service)) continue
    await stop(service)
    if (stopping.signal.aborted || !(await start(service))) return false
  }
  return true
}

async function succeeds(...args) {
  const [code] = await once(spawn(process.execPath, args, { env, stdio: 'inherit' }), 'exit')
  return code === 0
}

/** Whether it got as far as saying that it is ready. */
function start(service) {
  const args = [CLI, service, ...FLAGS[service]]
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] })
  running.set(service, child)
  child.once('exit', () => running.delete(service))
  child.stdout.pipe(process.stdout)
  return new Promise((ready) => {
    child.stdout.once('data', () => ready(true))
    child.once('exit', () => ready(false))
  })
}

async function stop(service) {
  const child = running.get(service)
  if (child?.kill()) await once(child, 'exit')
}
