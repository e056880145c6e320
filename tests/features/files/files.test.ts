import { readFile, rm, symlink } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { formatPathMention, pathCandidates } from '../../../shared/features/files/mentions.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, runTurn, textsOf } from '../../support/topics.ts'
import { repository, write } from '../review/support.ts'

let stack
let client
let made

beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted] })
  client = await stack.client()
  write(stack.root, { 'outside.txt': 'private' })
  const dir = repository(join(stack.root, 'shop'), {
    '.gitignore': 'build/\n',
    'README.md': 'Read me',
    Makefile: 'all:',
    'gone.txt': '',
    'src/Shop/Cart.class.st': "Class { #name : 'Cart' }",
    'docs/a cart; $(x).txt': Buffer.from('\ufeffCafé', 'utf16le'),
    'build/cart.bin': Buffer.from([1, 0, 2]),
    'large.log': 'x'.repeat(300_000),
  })
  await rm(join(dir, 'gone.txt'))
  await symlink('../outside.txt', join(dir, 'out'))
  await symlink('src', join(dir, 'in'))
  made = await newTopic(client, 'Shop', { dir })
})
afterAll(() => stack.stop())

const ask = (name, params, { info } = made) =>
  client.query(info.runner, name, { topic: info.id, ...params })
const read = (path) => ask('readPath', { path })

async function attachedTo(text) {
  await runTurn(made.topic, `${script([{ blocks: 'build/blocks.json' }])}\n${text}`)
  const blocks = JSON.parse(await readFile(join(made.dir, 'build/blocks.json'), 'utf8'))
  return blocks.slice(1).map(({ text }) => text.replace(/^.*?\/shop\//s, ''))
}

test('a folder lists its folders first, and a file gives its text or the reason why not', async () => {
  const { paths } = await read('')
  expect(paths.slice(0, 4)).toEqual(['build/', 'docs/', 'src/', '.gitignore'])
  expect(await read('in')).toEqual({ paths: ['src/Shop/'], more: 0 })
  expect(await read('docs/a cart; $(x).txt')).toEqual({ bytes: 10, text: 'Café' })
  expect(await read('build/cart.bin')).toEqual({ bytes: 3, omitted: 'Binary file' })
  await expect(read('gone.txt')).rejects.toThrow('has no gone.txt')
})

test("nothing outside the topic's directory is read", async () => {
  for (const path of ['out', '..', 'src/../../outside.txt', join(stack.root, 'outside.txt')]) {
    await expect(read(path)).rejects.toThrow('leads out of')
  }
})

test('a search leaves out what git ignores or was deleted, and works without git', async () => {
  expect((await ask('findFiles', { text: 'CART' })).paths).toEqual([
    'src/Shop/Cart.class.st',
    'docs/a cart; $(x).txt',
  ])
  expect((await ask('findFiles', { text: 'gone' })).paths).toEqual([])
  const dir = write(join(stack.root, 'plain'), { 'a/b.txt': '', 'node_modules/b.txt': '' })
  const plain = await newTopic(client, 'Plain', { dir })
  expect((await ask('findFiles', { text: 'b.t' }, plain)).paths).toEqual(['a/b.txt'])
})

test('completion offers files only to a device that asks for them', async () => {
  expect(await ask('completeMention', { typed: '@make', files: true })).toEqual(['@./Makefile'])
  expect(await ask('completeMention', { typed: '@make' })).toEqual([])
})

test('a mentioned path goes once, is not taken for a class, and is reported if not sent', async () => {
  const text =
    'See @README.md, @./README.md and @"docs/a cart; $(x).txt" in @src/. Also @large.log. ' +
    'Not @types/node or me@README.md. But @src/Typo.st and @./out'
  expect(await attachedTo(text)).toEqual([
    'README.md:\nRead me',
    expect.stringMatching(/:\nCafé$/),
    'src:\nsrc/Shop/',
    expect.stringMatching(/^large.log:\n\[Too large to show, 300000 bytes/),
  ])
  expect(textsOf(made.topic, 'system')).toEqual([
    expect.stringMatching(/^@src\/Typo.st was not sent.*has no/),
    expect.stringMatching(/^@.\/out was not sent.*leads out of/),
  ])
})

test('any path is read back from its mention', () => {
  const parts = ['a', 'É', 'e\u0301', '.', '/', ' ', '"', '\\', '\n', '@', '-', '>>', '😀']
  const paths = parts.flatMap((a) => parts.flatMap((b) => parts.map((c) => a + b + c)))
  for (const path of paths) {
    const found = pathCandidates(`See ${formatPathMention(path)}. Thanks`)
    expect(found).toHaveLength(1)
    expect([path, `./${path}`]).toContain(found[0].path)
  }
})

test('the command lists a folder and prints a file', async () => {
  expect((await stack.cli('files', made.info.id, 'src')).stdout).toBe('src/Shop/\n')
  expect((await stack.cli('files', made.info.id, 'README.md')).stdout).toBe('Read me\n')
})
