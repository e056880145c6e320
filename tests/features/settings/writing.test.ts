import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { parse } from 'jsonc-parser'
import { afterAll, beforeEach, expect, test } from 'vitest'
import { checkChanges } from '../../../runner/settings/changes.ts'
import { readSettings } from '../../../runner/settings/index.ts'
import { KEYS, SETTING_KEYS } from '../../../runner/settings/keys.ts'
import { writeSettings } from '../../../runner/settings/write.ts'
import { withField } from '../../../runner/system/files/json-edit.ts'

const root = fs.mkdtempSync(join(tmpdir(), 'settings-'))
const file = join(root, 'ab-settings.json')
beforeEach(() => fs.rmSync(file, { force: true }))
afterAll(() => fs.rmSync(root, { recursive: true }))

const write = (changes) => writeSettings(root, checkChanges(changes, 'machine'))

const BEFORE = `// Café
{
\t"useCrit": true, // theirs
\t// Mine
\t"agentIdleSeconds": 5,
\t"maxLiveAgents": 2 // few
}
`
const AFTER = `// Café
{
\t"useCrit": true, // theirs
\t// Mine
\t"maxLiveAgents": 3, // few
\t"goalSetCommand": "/déjà"
}
`

test.each(
  Object.entries({
    'UTF-8': (text) => Buffer.from(text),
    'a mark and CRLF': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
    CR: (text) => Buffer.from(text.replaceAll('\n', '\r')),
    'UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    'big-endian UTF-16': (text) => Buffer.from(text, 'utf16le').swap16(),
    'a Windows code page': (text) => Buffer.from(text, 'latin1'),
  }),
)('a write to a file in %s changes only its own keys', async (_form, save) => {
  fs.writeFileSync(file, save(BEFORE))
  await write({ agentIdleSeconds: null, maxLiveAgents: '3', goalSetCommand: '/déjà' })
  expect(fs.readFileSync(file)).toEqual(save(AFTER))
})

test('any edit of any layout gives the right object, and keeps every comment', () => {
  const gap = fc.constantFrom(
    '',
    ' ',
    '\n',
    '\r\n  ',
    ' // note, }\n',
    '/* note, */',
    '\r// note\r',
  )
  const name = fc.constantFrom('a', 'b', 'c', 'd')
  const fields = fc.uniqueArray(fc.tuple(name, gap, gap), { selector: ([key]) => key })
  const value = fc.constantFrom(undefined, 1, 'x"', { y: [] })
  fc.assert(
    fc.property(fields, fc.boolean(), gap, name, value, (all, trailing, end, key, wanted) => {
      const inside = all.map(([each, before, after]) => `${before}"${each}": [0, 1]${after}`)
      const allowTrailingComma = trailing && all.length > 0
      const text = `{${inside.join(',')}${allowTrailingComma ? ',' : ''}${end}}`
      const edited = withField(text, key, wanted)
      const errors = []
      const expected = { ...parse(text), [key]: wanted }
      expect(parse(edited, errors, { allowTrailingComma })).toEqual(expected)
      expect(errors).toEqual([])
      expect(edited.match(/note/g)).toEqual(text.match(/note/g))
    }),
    { numRuns: 2000 },
  )
})

test.each([
  ['{"a": 1', 'a closing } is missing'],
  ['{"maxLiveAgents": 0}', 'must be a whole number of agents, 1 or more'],
  [Buffer.from('{} // é', 'latin1'), 'Save the file as UTF-8'],
])('a file that cannot take a write stays as it is: %s', async (contents, message) => {
  fs.writeFileSync(file, contents)
  await expect(write({ goalSetCommand: '/目標' })).rejects.toThrow(message)
  expect(fs.readFileSync(file)).toEqual(Buffer.from(contents))
  expect(fs.readdirSync(root)).toEqual(['ab-settings.json'])
})

test('writes at once all count, even after a crash has left a draft', async () => {
  fs.writeFileSync(`${file}.lock`, '{')
  fs.utimesSync(`${file}.lock`, 0, 0)
  await write({ maxLiveAgents: 7 })
  const keys = KEYS.filter((key) => SETTING_KEYS[key].unit === 'seconds')
  await Promise.all(keys.map((key) => write({ [key]: 7 })))
  expect(Object.keys(parse(fs.readFileSync(file, 'utf8'))).sort()).toEqual(
    [...keys, 'maxLiveAgents'].sort(),
  )
})

test.skipIf(process.platform === 'win32')('a link and its permissions survive', async () => {
  const target = join(root, 'dotfile')
  fs.writeFileSync(target, '{}')
  fs.chmodSync(target, 0o640)
  fs.symlinkSync(target, file)
  await write({ maxLiveAgents: 2 })
  expect(fs.readFileSync(target, 'utf8')).toBe('{\n  "maxLiveAgents": 2\n}')
  expect(fs.statSync(target).mode & 0o777).toBe(0o640)
})

test('former keys load, yield to the present ones, and go with an unset', async () => {
  const former = { useStBuddySkillOnInitialPrompt: false, stallMonitoringIntervalSeconds: 3 }
  fs.writeFileSync(file, JSON.stringify(former))
  expect(await readSettings(root)).toMatchObject({
    initialPromptSkill: '',
    monitoringIntervalSeconds: 3,
  })
  await write({ monitoringIntervalSeconds: 4, initialPromptSkill: null })
  expect(await readSettings(root)).toMatchObject({
    initialPromptSkill: '/st-buddy',
    monitoringIntervalSeconds: 4,
  })
})
