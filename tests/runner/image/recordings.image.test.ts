// Replays what Pharo was seen to do: on the stand-in, to hold it to that, and on a real Pharo, to
// show that the recordings are true. With RECORD=1 a real Pharo's replies replace the recorded ones.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { ON_REAL_PHARO, startImage, type TestImage } from '../../support/pharo/driver.ts'

const IS_RECORDING = ON_REAL_PHARO && process.env.RECORD === '1'

let image: TestImage
let systemPackages: string[]

beforeAll(async () => {
  image = await startImage()
  systemPackages = await image.packages()
})
afterAll(() => image?.stop())

/** Makes a test of each line in a file. `play` gives the fields that Pharo decides. */
function replay(file: string, play: (recording) => Promise<object>) {
  const path = new URL(`recordings/${file}`, import.meta.url)
  const recordings = readFileSync(path, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
  for (const recording of recordings) {
    test(recording.name, async () => {
      const seen = await play(recording)
      if (IS_RECORDING) Object.assign(recording, seen)
      expect({ ...recording, ...seen }).toEqual(recording)
    })
  }
  afterAll(() => {
    if (IS_RECORDING)
      writeFileSync(path, recordings.map((each) => `${JSON.stringify(each)}\n`).join(''))
  })
}

/** Pharo 13 renamed some classes that its errors mention. */
const asOnPharo12 = (text: string) =>
  text
    .replace(/(?:AST|OC)(\w*ErrorNotice)/, 'RB$1')
    .replace('SystemEnvironment', 'SystemDictionary')

/** A route's result, or its error without the stack, which is Pharo's own source. */
async function call(route: string, query = {}, body?: object) {
  const headers = { 'content-type': 'application/json' }
  const init = body && { method: 'POST', headers, body: JSON.stringify(body) }
  const response = await fetch(`${image.url}${route}?${new URLSearchParams(query)}`, init)
  if (!response.ok) return { status: response.status, text: await response.text() }
  const { result, error } = await response.json()
  return error ? { error: asOnPharo12(error.description) } : result
}

const scratchFolder = () => mkdtempSync(join(dirname(image.path), 'files-'))
const addedPackages = async () =>
  (await image.packages()).filter((name) => !systemPackages.includes(name))

/** Imports each package in the order of their names, and gives the last reply. */
async function importAll(files: Record<string, string>) {
  const path = scratchFolder()
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true })
    writeFileSync(join(path, name), text)
  }
  let reply: unknown
  for (const name of readdirSync(path).sort())
    reply = await call('/import-package', { package_name: name, path })
  return typeof reply === 'string' ? reply.replace(path, 'DIR') : reply
}

async function exportAll() {
  const path = scratchFolder()
  for (const name of await addedPackages())
    await call('/export-package', { package_name: name, path })
  const names = readdirSync(path).flatMap((dir) =>
    readdirSync(join(path, dir)).map((name) => `${dir}/${name}`),
  )
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(path, name), 'utf8')]))
}

describe('an import and an export', () => {
  afterEach(async () => {
    for (const name of await addedPackages()) await image.removePackage(name)
    // With a plain protocol it has joined the package of Link.
    if (await image.source('Link>>kitA')) await image.removeMethod('Link>>kitA')
  })

  replay('imports.jsonl', async ({ given, edit: [action, ...args] = [] }) => {
    const reply = await importAll(given)
    if (action === 'importAgain') await importAll({ ...given, ...args[0] })
    else if (action) await image[action](...args)
    return { reply, exported: await exportAll() }
  })
})

describe('a stock route', () => {
  beforeAll(async () => {
    const method = (head: string, body: string, protocol = 'a') =>
      `{ #category : '${protocol}' }\n${head} [\n\t${body}\n]\n`
    await image.load('Kit', [
      `Trait { #name : 'TKitLid', #package : 'Kit' }
      ${method('TKitLid >> kitOpen', '^ true')} ${method('TKitLid classSide >> kitLid', '^ 1')}`,
      `"I hold\nsoil." Class { #name : 'KitPot', #superclass : 'Object', #traits : 'TKitLid', #package : 'Kit' }
      ${method('KitPot >> kitDepth', '^ 7')} ${method('KitPot class >> kitNew', '^ self new')}`,
      `Extension { #name : 'Link' } ${method('Link >> kitPot', '^ KitPot new kitDepth', '*Kit')}`,
      `Class { #name : 'KitPotTest', #superclass : 'TestCase', #package : 'Kit' }
      ${method('KitPotTest >> testPass', 'self assert: true')}
      ${method('KitPotTest >> testFailure', 'self assert: false')}
      ${method('KitPotTest >> testError', '1 / 0')}`,
    ])
    if (!image.standIn) return
    const kinds = { 'KitPotTest>>testFailure': 'failure', 'KitPotTest>>testError': 'error' }
    image.standIn.testOutcome = (name) => kinds[name] && { kind: kinds[name] }
  })

  replay('routes.jsonl', async ({ route, query, body }) => {
    const reply = await call(route, query, body)
    // A search answers in the order of Pharo's hash tables.
    const byJson = (a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1)
    const inOrder = (each) => (each.class ? { class: each.class, ...each } : each)
    return { reply: route.startsWith('/search') ? reply.map(inOrder).sort(byJson) : reply }
  })
})
