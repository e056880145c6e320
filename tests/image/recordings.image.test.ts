// Replays what Pharo was seen to do: on the stand-in, to hold it to that, and on a real Pharo, to
// show that the recordings are true. With RECORD=1 a real Pharo's replies replace the recorded ones.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { ON_REAL_PHARO, startImage, type TestImage } from '../support/pharo/driver.ts'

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

/** Pharo 13 renamed two classes that its errors mention. */
const asOnPharo12 = (text: string) =>
  text
    .replace(/(AST|OC)SyntaxErrorNotice/, 'RBSyntaxErrorNotice')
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
