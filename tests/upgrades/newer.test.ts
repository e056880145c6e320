import { cp, readFile, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { Miniflare } from 'miniflare'
import { expect, test } from 'vitest'
import { version } from '../../package.json' with { type: 'json' }
import { openArchive } from '../../runner/features/backup/archive.ts'
import { Vault } from '../../runner/features/built-in-agent/login/vault.ts'
import { StoredSession } from '../../runner/features/built-in-agent/store/stored-session.ts'
import { Results } from '../../runner/features/orchestration/results.ts'
import { Home } from '../../runner/home/home.ts'
import { workerOptions } from '../../runner/hosting/serve/worker-options.ts'
import { Journal } from '../../runner/topics/journal/journal.ts'
import { diskVolume } from '../../runner/topics/journal/volume.ts'
import { loadIdentity } from '../../shared/client/device/identity.ts'
import { FIXTURES, filesIn, machineWith, PASSPHRASE, readPart, serveOnFreePort } from './sets.ts'
import { DIST } from './wire.ts'

const { run, topics } = readPart(version, 'contents')
const stem = (file) => basename(file).replace(/\.\w+$/, '')
const keychain = { get: async () => undefined, set: async () => {}, delete: async () => {} }
const vault = (home) => new Vault(home, 'compatible', keychain)
const volume = (file) => diskVolume(join(file, '..'))

test.each([
  ['a home', 'home.json', (home) => Home.create(home)],
  ['an identity', 'identity', async (home) => loadIdentity((await Home.open(home)).store)],
  ['a journal', 'journal', async (_, file) => new Journal(volume(file), stem(file))],
  ['a session', 'agent-sessions', async (_, file) => new StoredSession(volume(file), stem(file))],
  ['a result', 'runs', (home, file) => new Results(join(home, 'runner'), run).load(stem(file))],
  ['a login that is read', 'logins', (home) => vault(home).read()],
  ['a login that is replaced', 'logins', (home) => vault(home).save({ kind: 'key', key: 'k' })],
  ['a login that is removed', 'logins', (home) => vault(home).remove()],
  ['a backup', 'backup', (_, file) => openArchive(file, async () => PASSPHRASE)],
])('%s from a newer version is refused untouched', async (_, name, open) => {
  const { home } = await machineWith(version)
  await cp(join(FIXTURES, version, 'backup'), join(home, 'backup'))
  const file = (await filesIn(home)).find((each) => each.slice(home.length).includes(name))
  const newer = (await readFile(file, 'latin1')).replace(/(?<="version":|^[a-z -]+)\d+/, '99')
  await writeFile(file, newer, 'latin1')
  await expect(open(home, file)).rejects.toThrow(/newer pharo-relay.*Update/)
  expect(await readFile(file, 'latin1')).toBe(newer)
})

/** Stands for a later relay on the same objects: it raises their versions, and shows all they hold. */
const LATER_RELAY = `
  import { DurableObject } from 'cloudflare:workers'
  class Stored extends DurableObject {
    alarm() {}
    async fetch() {
      const { kv, sql } = this.ctx.storage
      for (const [key, value] of [...kv.list()]) {
        if (key === 'version' && value < 99) kv.put(key, 99)
        if (value?.roster?.version < 99) kv.put(key, { ...value, roster: { ...value.roster, version: 99 } })
      }
      const tables = sql.exec("select name from sqlite_master where type = 'table' and name not glob '_*'")
      const rows = tables.toArray().map(({ name }) => sql.exec('select * from ' + name).toArray())
      return Response.json({ keys: [...kv.list()], rows })
    }
  }
  export { Stored as Topic, Stored as Workspace, Stored as Devices }
  export default {
    fetch(request, env) {
      const [, binding, id] = new URL(request.url).pathname.split('/')
      return env[binding].get(env[binding].idFromString(id)).fetch(request)
    },
  }`

async function asLaterRelay(dataDir: string, className: string) {
  const { name, compatibilityDate, durableObjects } = workerOptions(DIST, '')
  const worker = { name, compatibilityDate, durableObjects, modules: true, script: LATER_RELAY }
  const miniflare = new Miniflare({ ...worker, cf: false, durableObjectsPersist: dataDir })
  try {
    const files = await filesIn(join(dataDir, `${name}-${className}`))
    const ids = files.flatMap((file) => /(\w{64})\.sqlite$/.exec(file)?.[1] ?? []).sort()
    const ask = (id) => miniflare.dispatchFetch(`http://localhost/${className.toUpperCase()}/${id}`)
    return await Promise.all(ids.map(async (id) => (await ask(id)).json()))
  } finally {
    await miniflare.dispose()
  }
}

test.each([
  ['Topic', ['send', topics[0].id, 'Hello']],
  ['Workspace', ['topic', 'list']],
  ['Devices', ['pair']],
])('%s objects from a newer relay are refused untouched', async (className, command) => {
  const stack = await machineWith(version)
  const before = await asLaterRelay(stack.relayData, className)
  await serveOnFreePort(stack)
  const { code, stderr } = await stack.cli(...command)
  expect(stderr).toContain('A newer relay wrote this data. Update the relay')
  expect(code).toBe(1)
  await stack.relay.stop()
  expect(await asLaterRelay(stack.relayData, className)).toEqual(before)
})
