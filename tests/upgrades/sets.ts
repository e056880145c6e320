import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { cp, readdir, readFile, writeFile } from 'node:fs/promises'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { scratchStack } from '../runner/cli/support.ts'
import { scripted } from '../support/scripted-agent.ts'
import type { Stack } from '../support/stack.ts'

export const FIXTURES = fileURLToPath(new URL('./fixtures', import.meta.url))
export const VERSIONS = readdirSync(FIXTURES).filter((name) => /^\d/.test(name))

/** Where every set is made, so that its paths say nothing of the machine. */
export const MADE_IN = '/tmp/pharo-relay-fixture'
export const PASSPHRASE = 'the passphrase of a fixture'
export const API_KEY = 'sk-not-a-real-key'

export const readPart = (version: string, name: string) =>
  JSON.parse(readFileSync(join(FIXTURES, version, `${name}.json`), 'utf8'))

export async function filesIn(dir: string) {
  const entries = await readdir(dir, { recursive: true, withFileTypes: true })
  return entries.filter((each) => each.isFile()).map((each) => join(each.parentPath, each.name))
}

/** A scratch machine, with nothing running, whose home is a copy of the set's. */
export async function machineWith(version: string, settings = {}) {
  const env = { PHARO_RELAY_PASSPHRASE: PASSPHRASE }
  const stack = await scratchStack({ relay: false, codingAgents: [scripted], settings, env })
  await cp(join(FIXTURES, version, 'home'), stack.home, { recursive: true })
  for (const file of await filesIn(stack.home)) {
    if (file.startsWith(stack.relayData)) continue
    await writeFile(file, (await readFile(file, 'utf8')).replaceAll(MADE_IN, stack.dir))
  }
  return stack
}

/** The port that the set's home remembers may be taken here. */
export async function serveOnFreePort(stack: Stack) {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  stack.relay.process = stack.spawn(['serve', '--port', `${port}`, '--json'])
  await stack.relay.process.printed('\n')
}
