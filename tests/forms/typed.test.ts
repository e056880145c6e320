import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { pharoUrl } from '../../runner/cli/options.ts'
import { parsePairingLink } from '../../shared/crypto/pairing.ts'
import { packageNames } from '../../shared/support/typed.ts'
import { scratchStack } from '../runner/cli/support.ts'
import { scripted } from '../support/scripted-agent.ts'

const PASTED = [' _ ', '"_"', "'_'", '<_>', '“_”', '`_`', '\u00a0_\r\n']

test('a link is found in whatever was pasted', () => {
  const [url, secret] = ['https://relay.example', 'aB_-'.repeat(11).slice(1)]
  const link = `${url}/#pair=${secret}`
  const texts = [...PASTED, 'Open (_).'].map((form) => form.replace('_', link))
  for (const text of [...texts, `${link.slice(0, 40)}\r\n  ${link.slice(40)}`]) {
    expect(parsePairingLink(text), text).toEqual({ url, secret })
  }
  expect(() => parsePairingLink(link.slice(0, -1))).toThrow('not a whole pairing link')
})

test.each(['localhost:8086/', 'localhost', 'HTTP://LocalHost:8086//'])('--pharo %s', (address) => {
  for (const form of PASTED)
    expect(pharoUrl(form.replace('_', address))).toBe('http://localhost:8086')
})

test.each(['A,B-*', ' A, B-*, ', 'A B-*', 'A; B-*', "'A', 'B-*'", '#A,\nB-*, A'])(
  'packages %j',
  (text) => expect(packageNames(text)).toEqual(['A', 'B-*']),
)

test('names in another case, ~ and a prompt from a Windows file mean what was meant', async () => {
  const stack = await scratchStack({ codingAgents: [scripted], runnerArgs: ['--name', 'Büro'] })
  const names = ['--title', 'Café', '--agent', ' SCRIPTED', '--runner', 'BÜRO']
  const places = ['--dir', ' "~/root/été" ', '--packages', 'A, B']
  const made = await stack.cli('topic', 'new', ...names, ...places, '--json')
  const dir = join(stack.root, 'été')
  expect(made.json, made.stderr).toMatchObject([{ agent: 'scripted', dir, packages: ['A', 'B'] }])

  await writeFile(join(stack.dir, 'note.txt'), 'A note')

  const send = stack.spawn(['send', 'CAFE\u0301', '-', '--attach', '~/note.txt', '--wait'])
  send.child.stdin.end(Buffer.from(`\uFEFFL’été\r\n`, 'utf16le'))
  const { stdout, stderr } = await send.result()
  expect(stdout, stderr).toMatch(/echo: L’été.*note\.txt/s)
  const listed = await stack.cli('topic', 'list', '--status', 'ENDTURN', '--json')
  expect(listed.json).toMatchObject([{ title: 'Café' }])
})
