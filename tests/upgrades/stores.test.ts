import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { version as current } from '../../package.json' with { type: 'json' }
import { findRun, openRun } from '../../shared/features/orchestration/client.ts'
import { describeItem } from '../../shared/transcript/describe.ts'
import { scratchStack } from '../runner/cli/support.ts'
import { launchShell } from '../support/browser.ts'
import { startModelServer } from '../support/model-server.ts'
import { scripted } from '../support/scripted-agent.ts'
import { openTopic, runTurn, textsOf } from '../support/topics.ts'
import { App } from '../web/app.ts'
import { readBrowserData, writeBrowserData } from './browser-data.ts'
import { FIXTURES, machineWith, PASSPHRASE, readPart, serveOnFreePort, VERSIONS } from './sets.ts'
import { adaptHome, goOnInShop, placeShop } from './shop.ts'

let browser: Awaited<ReturnType<typeof launchShell>>
let server: Awaited<ReturnType<typeof startModelServer>>
beforeAll(async () => {
  ;[browser, server] = await Promise.all([launchShell(), startModelServer()])
})
afterAll(() => Promise.all([browser?.close(), server?.model.stop()]))

async function appWith(url: string, data) {
  // A page of the app's origin on which the app does not run.
  const app = await App.open(browser, `${url}/icon.svg`)
  await writeBrowserData(app.page, data)
  await app.page.goto(url)
  return app
}

test('this version has a set', () => expect(VERSIONS, 'Run `npm run fixtures`').toContain(current))

describe.each(VERSIONS)('what %s stored', (version) => {
  const contents = readPart(version, 'contents')

  /** Finds every item, and goes on with the built-in agent's session and the run. */
  async function goOn(stack) {
    const client = await stack.client()
    const topics = []
    for (const { items, ...address } of contents.topics) {
      const topic = await openTopic(client, address)
      const shown = topic.items.value.map((item) => [item.kind, describeItem(item)])
      expect(shown.slice(0, items.length)).toEqual(items)
      topics.push(topic)
    }
    const [kept, builtIn] = topics
    expect(Buffer.from(await kept.readBlob(contents.blob)).toString()).toBe('A note')

    server.model.reply({ text: 'Yes.' })
    expect(await runTurn(builtIn, 'Well?')).toMatchObject({ reason: 'done' })
    expect(server.model.requests.at(-1)).toMatch(/Remember marmalade.*Noted\..*Well\?/s)

    await writeFile(join(stack.root, 'go'), '')
    const run = openRun(client, findRun(client, contents.run))
    await run.resume()
    expect(await run.result()).toContain('=== Quick ===\nquince')
    expect(run.status.value.nodes.find(({ title }) => title === 'Quick').attempts).toBe(1)
    return kept
  }

  test('a home, its relay and a browser open whole, and deliver what they held', async () => {
    const stack = await machineWith(version, { smalltalkBaseUrl: server.baseUrl })
    if (contents.shop) await Promise.all([placeShop(stack, version), adaptHome(stack)])
    await serveOnFreePort(stack)
    await stack.runner.start()
    const kept = await goOn(stack)
    if (contents.shop) await goOnInShop(stack, contents.shop, { restored: false })
    const logins = await stack.cli('login', '--json')
    expect(logins.json).toContainEqual(expect.objectContaining({ kind: 'key', store: 'file' }))

    const stored = JSON.stringify(readPart(version, 'browser'))
    const data = JSON.parse(stored.replaceAll(contents.url, stack.url))
    const app = await appWith(stack.url, data)
    await app.openTopic('Café')
    await app.said('From the outbox')
    expect(await app.composer.inputValue()).toBe('A draft')
    await app.button('Send').click()
    await expect
      .poll(() => textsOf(kept, 'agent').slice(2))
      .toEqual([
        'Only in the journal',
        'echo: From the queue',
        'echo: From the outbox',
        'echo: A draft',
      ])
    expect(app.errors).toEqual([])

    const newerIdentity = JSON.parse(stored, (_, value) =>
      value?.token ? { ...value, version: 99 } : value,
    )
    for (const newer of [{ ...data, version: 99 }, newerIdentity]) {
      const refusing = await appWith(stack.url, newer)
      await refusing.page.getByText('A newer pharo-relay wrote this data').waitFor()
      expect(await readBrowserData(refusing.page)).toEqual(newer)
    }
  })

  test('a backup restores whole', async () => {
    const stack = await scratchStack({
      relay: false,
      codingAgents: [scripted],
      settings: { smalltalkBaseUrl: server.baseUrl },
      env: { PHARO_RELAY_PASSPHRASE: PASSPHRASE },
    })
    if (contents.shop) await placeShop(stack, version)
    const restored = await stack.cli('restore', join(FIXTURES, version, 'backup'), '--port', '0')
    expect(restored.code, restored.stderr).toBe(0)
    await stack.relay.start()
    await stack.runner.start()
    expect(await runTurn(await goOn(stack), 'More')).toMatchObject({ reason: 'done' })
    if (contents.shop) await goOnInShop(stack, contents.shop, { restored: true })
  })
})
