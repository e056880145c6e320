import { mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises'
import { homedir, tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { readCatalogue } from '../../runner/agents/catalogue.ts'
import { readGoalResult } from '../../runner/features/goals/result-file.ts'
import { readMcpConfig } from '../../runner/features/mcp/config.ts'
import { readPlanFile } from '../../runner/features/orchestration/file/read.ts'
import { sourceDirOf } from '../../runner/image/library/source-folder.ts'
import { checkChanges } from '../../runner/settings/changes.ts'
import { readSettings } from '../../runner/settings/index.ts'
import { writeSettings } from '../../runner/settings/write.ts'
import { readTextFile } from '../../runner/system/files/text-file.ts'
import { attachmentKindOf } from '../../shared/attachments/kind.ts'
import { parseTonel } from '../../shared/smalltalk/tonel/index.ts'
import { decodeText } from '../../shared/support/encoding.ts'

const TEXT = 'L’été à 5 €'
const WINDOWS_1252 = { '’': 0x92, '€': 0x80 }
const utf16 = (text) => Buffer.from(text, 'utf16le')
const crlf = (text) => text.replaceAll('\n', '\r\n')

/** What editors and shells make of any text. */
const SAVED = {
  clean: (text) => text,
  'a BOM': (text) => `\uFEFF${text}`,
  'two BOMs': (text) => `\uFEFF\uFEFF${text}`,
  CRLF: crlf,
  CR: (text) => text.replaceAll('\n', '\r'),
  'UTF-16LE with CRLF': (text) => utf16(`\uFEFF${crlf(text)}`),
  'UTF-16BE': (text) => utf16(`\uFEFF${text}`).swap16(),
  'UTF-16 with no BOM': utf16,
  'Windows-1252': (text) => Buffer.from([...text].map((c) => WINDOWS_1252[c] ?? c.charCodeAt(0))),
}
const BRACED = {
  comments: (text) => `// Mine\n${text.replace('{\n', '{ /* a\nb */ // c\n')}`,
  'trailing commas': (text) => text.replace(/\n}/, ',\n}'),
}
const NUMBERS = {
  'numbers as strings': (text) => text.replace(/: (\d+|true|false)/g, ': "$1"'),
  'numbers with a point': (text) => text.replace(/: (\d+)/g, ': $1.0'),
}

const json = (value) => `${JSON.stringify(value, null, 2)}\n`
const inHome = (name) => `${homedir()}/${name}`
const task = { title: TEXT, retries: 1, timeoutSeconds: 90 }
const plan = { name: 'plan', steps: [{ ...task, dir: inHome('work'), packages: ['A', 'B-*'] }] }
const readPlan = async (path) => (await readPlanFile(path)).plan

const KINDS = [
  {
    name: 'ab-settings.json',
    text: json({
      maxAttachmentSize: 5000,
      codingAgents: [{ name: TEXT, command: ['~/bin/a', '~/a.toml'], env: { DIR: '~/a' } }],
    }),
    forms: { ...BRACED, ...NUMBERS },
    async read() {
      const [{ name, command, env }] = await readCatalogue(dir)
      return [(await readSettings(dir)).maxAttachmentSize, name, command, env]
    },
    expected: [5000, TEXT, [inHome('bin/a'), inHome('a.toml')], { DIR: inHome('a') }],
  },
  {
    name: 'mcp.json',
    text: json({
      mcpServers: { [TEXT]: { command: '~/bin/m', args: ['~/notes', '~'], env: { PORT: 80 } } },
    }),
    forms: { ...BRACED, ...NUMBERS },
    read: async () => (await readMcpConfig(dir)).servers,
    expected: [
      {
        name: TEXT,
        type: 'stdio',
        command: inHome('bin/m'),
        args: [inHome('notes'), '~'],
        env: { PORT: '80' },
      },
    ],
  },
  {
    name: 'plan.json',
    text: json({ steps: [{ ...task, dir: '~/work', packages: 'A, B-*,' }] }),
    forms: { ...BRACED, ...NUMBERS },
    read: readPlan,
    expected: plan,
  },
  {
    name: 'plan.yaml',
    text: `steps:\n- title: ${TEXT}\n  retries: 1\n  timeoutSeconds: 90\n  dir: ~/work\n  packages: A B-*\n`,
    forms: { ...NUMBERS, comments: (text) => text.replaceAll('\n', ' # Mine\n') },
    read: readPlan,
    expected: plan,
  },
  {
    name: '.project',
    text: `{\n\t'srcDirectory' : '${TEXT}'\n}\n`,
    forms: {
      ...BRACED,
      JSON: (text) => text.replaceAll("'", '"'),
      symbols: (text) => text.replace("'srcDirectory' : ", '#srcDirectory : #'),
      escapes: (text) => text.replaceAll('é', '\\u00E9'),
      'a URL before': (text) => text.replace("'src", "'url' : 'https://example.org/*', 'src"),
      'a former value': (text) => `// 'srcDirectory' : 'old'\n${text}`,
    },
    read: async () => basename(await sourceDirOf(dir)),
    expected: TEXT,
  },
  {
    name: 'A.class.st',
    text: `Class {\n\t#name : #A\n}\n\n{ #category : #a }\nA >> b [\n\t^ '${TEXT}'\n]\n`,
    forms: { 'trailing commas': BRACED['trailing commas'] },
    read: async (path) => parseTonel(await readTextFile(path), path).methods.map((m) => m.text),
    expected: [`{ #category : #a }\nA >> b [\n\t^ '${TEXT}'\n]`],
  },
  {
    name: 'result.md',
    text: `# Done\n\n${TEXT}\n`,
    read: readGoalResult,
    expected: { result: `# Done\n\n${TEXT}` },
  },
  {
    name: 'attached.txt',
    text: `Notes\n${TEXT}\n`,
    async read(path) {
      const bytes = await readFile(path)
      return decodeText(bytes, attachmentKindOf(bytes).encoding)
    },
    expected: `Notes\n${TEXT}\n`,
  },
]

let dir: string
beforeAll(async () => {
  dir = await realpath(await mkdtemp(join(tmpdir(), 'forms-')))
})
afterAll(() => rm(dir, { recursive: true }))

async function saveAndRead(name, contents) {
  const path = join(dir, name)
  await writeFile(path, contents)
  return KINDS.find((kind) => kind.name === name).read(path)
}

describe.each(KINDS)('$name', ({ name, text, forms, expected }) => {
  test('reads the same in every form', async () => {
    for (const [how, write] of Object.entries({ plain: SAVED.clean, ...forms })) {
      if (how !== 'plain') expect(write(text), how).not.toBe(text)
      for (const [as, save] of Object.entries(SAVED)) {
        expect(await saveAndRead(name, save(write(text))), `${how}, ${as}`).toEqual(expected)
      }
    }
  })
})

const STRAY = Buffer.concat([
  Buffer.from(`{\n// ${TEXT}\n// `),
  Buffer.of(0xe9),
  Buffer.from('\n}'),
])

test.each([
  ['ab-settings.json', '{\n"a": 1\n"b": 2}', 'line 3: a comma is missing'],
  ['ab-settings.json', '{\n"maxAttachmentSize": "1.800"}', 'line 2: "maxAttachmentSize" must be'],
  ['mcp.json', '{\n"mcpServers": {"a": {}}}', 'line 2: "mcpServers.a.command" must name'],
  ['plan.yaml', 'steps:\n- title: A\n  retries: 1.5', 'line 3: "retries" must be a whole'],
  ['plan.json', '{\n"steps": [', 'line 2: a closing ] is missing'],
  ['.project', '\n', 'line 1: expected {'],
  ['.project', "{\n'tags' : [", 'line 2: a closing } is missing'],
  ['.project', "{\n'srcDirectory' : 'cod", "line 2: expected 'srcDirectory'"],
  ['.project', "{\n'sourceDirectory' : 'code' }", "line 2: expected 'srcDirectory'"],
  [
    '.project',
    "{\n<<<<<<< HEAD\n'srcDirectory' : 'a'\n=======\n'srcDirectory' : 'b'\n>>>>>>> b\n}",
    'line 5: srcDirectory is given twice',
  ],
  ['A.class.st', 'Class {\n#name #A }', 'line 2: a colon is missing'],
])('a broken %s is named with its line and cause: %j', async (name, text, message) => {
  for (const save of Object.values(SAVED)) {
    await expect(saveAndRead(name, save(text))).rejects.toThrow(`${name}, ${message}`)
  }
})

test.each(['ab-settings.json', 'mcp.json', 'plan.json', '.project', 'A.class.st'])(
  'one stray byte in %s does not garble its other accents',
  (name) => expect(saveAndRead(name, STRAY)).rejects.toThrow(`${name}, line 3: a character is not`),
)

test.each(['<?xml version="1.0"?>\n<projectDescription/>', "{ 'tags' : [ #system ] }"])(
  'a sound .project that names no folder means src: %j',
  async (text) => expect(await saveAndRead('.project', text)).toBe('src'),
)

test('a change of settings leaves a broken file as it is', async () => {
  const path = join(dir, 'ab-settings.json')
  const changes = checkChanges({ maxAttachmentSize: 1 }, 'global')
  for (const broken of [STRAY, Buffer.of(), utf16('{ "a": '), Buffer.from('[]')]) {
    await writeFile(path, broken)
    await expect(writeSettings(dir, changes)).rejects.toThrow(`${path}, line`)
    expect(await readFile(path)).toEqual(broken)
  }
})
