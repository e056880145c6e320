import { existsSync } from 'node:fs'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import fc from 'fast-check'
import picocolors from 'picocolors'
import { expect, test } from 'vitest'
import { pharoUrl } from '../../../runner/cli/options.ts'
import { describeInvitation } from '../../../runner/cli/terminal/invitation.ts'
import { neutralise, toJsonLine } from '../../../runner/cli/terminal/text.ts'
import { scratchStack } from './support.ts'

test('--help and --version succeed', async () => {
  const stack = await scratchStack()
  const { version } = JSON.parse(await readFile('package.json', 'utf8'))
  expect(await stack.cli('--version')).toMatchObject({ code: 0, stdout: `${version}\n` })
  expect((await stack.cli('--version', '--json')).json).toEqual([{ version }])
  const { code, stdout } = await stack.cli('--help')
  const commands = stdout.match(/(?<=^ {2})[a-z]+/gm)
  expect({ code, commands }).toEqual({ code: 0, commands: expect.arrayContaining(['up', 'log']) })
})

test.each([
  [[]],
  [['sned']],
  [['topic']],
  [['topic', 'new', '--title', 'T']],
  [['send', 'T', 'two', 'words']],
  [['answer', 'T', 'maybe']],
  [['log', 'T', '--tail', 'x']],
  [['serve', '--port', '70000']],
  [['devices', '--home', '']],
])('%j is wrong usage', async (args) => {
  const stack = await scratchStack()
  const { code, stdout, stderr } = await stack.cli(...args, '--json')
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' })
  expect(stderr).toContain('help')
})

test('a home that is missing, newer or damaged is explained, and left alone', async () => {
  const stack = await scratchStack()
  const failure = (text) => ({ code: 1, stderr: expect.stringContaining(text) })
  expect(await stack.cli('topic', 'list')).toMatchObject(failure('pharo-relay up'))
  expect(existsSync(stack.home)).toBe(false)
  await mkdir(join(stack.home, 'store'), { recursive: true })
  await writeFile(join(stack.home, 'store', 'identity.json'), '{"id":')
  expect(await stack.cli('serve', '--port', '0')).toMatchObject(failure('identity.json is damaged'))
  await writeFile(join(stack.home, 'home.json'), '{"version":99}')
  expect(await stack.cli('serve', '--port', '0')).toMatchObject(failure('newer pharo-relay'))
})

test.each([
  ['localhost:8086/', 'http://localhost:8086'],
  ['localhost', 'http://localhost:8086'],
  [' 8087 ', 'http://127.0.0.1:8087'],
  ['[::1]', 'http://[::1]:8086'],
  ['HTTPS://Image.test/sis/', 'https://image.test/sis'],
])('--pharo %j means %s', (given, url) => {
  expect(pharoUrl(given)).toBe(url)
})

test.each(['', 'ftp://image.test', 'a b'])('--pharo %j is refused', (given) => {
  expect(() => pharoUrl(given)).toThrow('Give a URL')
})

test('no text keeps a control through neutralising, or changes through JSON', () => {
  const anyText = fc.string({
    unit: fc.nat(0x2100).map((code) => String.fromCharCode(code % 3 ? code % 0xa0 : code)),
  })
  fc.assert(
    fc.property(anyText, (text) => {
      expect(neutralise(text).replace(/[\t\n]/g, '')).not.toMatch(/\p{Cc}/u)
      expect(toJsonLine(text)).not.toMatch(/\p{Cc}/u)
      expect(JSON.parse(toJsonLine(text))).toBe(text)
    }),
  )
})

test('only a link that a phone can reach gets a QR code', () => {
  const shown = (url) =>
    describeInvitation({ link: `${url}/#pair=x`, expiresAt: 0 }, picocolors.createColors(false))
  expect(shown('https://relay.test')).toContain('█')
  expect(shown('http://127.0.0.1:1')).not.toContain('█')
})
