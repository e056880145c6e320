import { existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, textsOf } from '../../support/topics.ts'
import { commit, git, repository, write } from './support.ts'

let stack
let client

beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted] })
  client = await stack.client()
})
afterAll(() => stack.stop())

const review = ({ id, runner }) => client.query(runner, 'review', { topic: id })
const file = ({ id, runner }, path) => client.query(runner, 'reviewFile', { topic: id, path })
const paths = async (topic) => (await review(topic)).files.map(({ path }) => path)
const repo = (name, files = { 'a.st': 'one\n' }) => repository(join(stack.root, name), files)

describe.each([
  ['repository', repository],
  ['folder', write],
])('in a %s', (kind, make) => {
  test('every kind of change is listed, and nothing outside is read', async () => {
    const dir = make(join(stack.root, `é ${kind}`), {
      'edit é.st': 'one\rtwo\r',
      'gone.st': 'gone\n',
      'old.st': 'moved\n',
      'same.st': 'same\n',
      'sub/secret': 'inside\n',
    })
    const before = readdirSync(dir)
    const { topic } = await newTopic(client, kind, { dir })
    expect(await paths(topic)).toEqual([])
    expect(readdirSync(dir)).toEqual(before)

    write(dir, { 'edit é.st': 'one\r2\r', 'same.st': 'same\n', 'new.st': 'new\n' })
    write(dir, { 'pic.png': Buffer.from([137, 0, 1]), huge: 'x'.repeat(2 ** 21) })
    rmSync(join(dir, 'gone.st'))
    renameSync(join(dir, 'old.st'), join(dir, 'moved.st'))
    rmSync(join(dir, 'sub'), { recursive: true })
    symlinkSync(write(join(stack.dir, 'outside'), { secret: 'private\n' }), join(dir, 'sub'))

    expect((await review(topic)).files).toMatchObject([
      { path: 'edit é.st', change: 'changed', added: 1, removed: 1 },
      { path: 'gone.st', change: 'removed', removed: 1 },
      { path: 'huge', omitted: 'Too large to show' },
      { path: 'moved.st', change: 'renamed', from: 'old.st' },
      { path: 'new.st', change: 'added', added: 1 },
      { path: 'pic.png', omitted: 'Binary file' },
      { path: 'sub', change: 'added' },
      { path: 'sub/secret', change: 'removed' },
    ])
    expect((await file(topic, 'sub/secret')).hunks).not.toContain('private')
    for (const path of ['../../outside/secret', join(stack.dir, 'outside/secret'), 'same.st']) {
      await expect(file(topic, path)).rejects.toThrow('not among the changed files')
    }
  })
})

test('commits and staged work count, and looking runs nothing and writes nothing', async () => {
  const long = 'a line of text\n'.repeat(20)
  const top = repo('quiet', { 'in/a': '1\n', 'in/b': long, 'in/c': '3\n', out: '1\n' })
  const dir = join(top, 'in')
  const { topic } = await newTopic(client, 'Quiet', { dir })
  commit(write(top, { 'in/a': '2\n', out: '2\n', '.gitignore': '*.log\n' }))
  git(dir, 'mv', 'b', 'd')
  write(top, { 'in/d': `${long}more\n`, 'in/c': '3\n', 'in/x.log': 'x' })
  write(top, { '.gitattributes': '* filter=a=b diff=x\n' })
  const mark = join(stack.dir, 'ran')
  for (const key of ['filter.a=b.clean', 'diff.x.textconv', 'diff.external', 'core.fsmonitor']) {
    git(top, 'config', key, `touch ${mark}; cat`)
  }
  const index = readFileSync(join(top, '.git/index'))
  expect((await review(topic)).files).toMatchObject([
    { path: 'a', change: 'changed' },
    { path: 'd', change: 'renamed', from: 'b', added: 1 },
  ])
  expect(existsSync(mark)).toBe(false)
  expect(readFileSync(join(top, '.git/index'))).toEqual(index)
})

test('the command line shows a diff, and sends comments as one prompt', async () => {
  const { topic, dir } = await newTopic(client, 'Typed')
  write(dir, { 'a.st': 'one\ntwo\n' })
  const [list, shown, kept, refused] = await Promise.all([
    stack.cli('review', 'Typed', '--json'),
    stack.cli('review', 'Typed', './a.st'),
    stack.cli('review', 'comment', 'Typed', 'a.st', '2', 'Why?'),
    stack.cli('review', 'comment', 'Typed', 'a.st', '9', 'No'),
  ])
  expect(list.json).toMatchObject([{ path: 'a.st', added: 2 }])
  expect(shown.stdout).toContain('2 +two')
  expect([kept.code, refused.code]).toEqual([0, 1])
  await topic.turnEnd((await stack.cli('review', 'send', 'Typed', '--json')).json[0].turn)
  expect(textsOf(topic, 'human')).toEqual([expect.stringContaining('a.st:2\n```\ntwo\n```\nWhy?')])
  expect((await stack.cli('review', 'comments', 'Typed', '--json')).stdout).toBe('')
})

describe('worktrees', () => {
  test('several topics get one each at once, and deleting spares what is in use', async () => {
    const dir = repo('shared')
    const [clean, dirty, shared] = await Promise.all(
      ['Clean', 'Dirty', 'Shared'].map((title) => newTopic(client, title, { dir, worktree: true })),
    )
    expect(new Set([dir, clean.dir, dirty.dir, shared.dir]).size).toBe(4)
    write(dirty.dir, { 'a.st': 'two\n' })
    expect([await paths(clean.topic), await paths(dirty.topic)]).toEqual([[], ['a.st']])
    const copy = await newTopic(client, 'Copy', { dir: shared.dir })
    await expect(shared.topic.control('removeWorktree', {})).rejects.toThrow('"Copy" works there')

    for (const { info } of [dirty, shared, clean]) await client.deleteTopic(info.id)
    await expect.poll(() => existsSync(clean.dir), { timeout: 10_000 }).toBe(false)
    expect(await copy.topic.control('removeWorktree', {})).toMatchObject({ dir })
    expect(readFileSync(join(dirty.dir, 'a.st'), 'utf8')).toBe('two\n')
    expect(git(dir, 'branch').match(/pharo-relay\//g)).toHaveLength(3)
  })

  test('none is removed while it holds work of any kind', async () => {
    const origin = repo('careful', { 'a.st': 'one\n', '.gitignore': '*.image\n' })
    const { topic } = await newTopic(client, 'Careful', { dir: origin })
    const [{ dir, branch }] = (await stack.cli('topic', 'worktree', 'add', 'Careful', '--json'))
      .json
    const refused = (why) => expect(topic.control('removeWorktree', {})).rejects.toThrow(why)
    write(dir, { 'b.st': 'new\n', 'my.image': 'state' })
    await refused('uncommitted work: b.st')
    git(dir, 'switch', '--detach')
    commit(dir)
    await refused('ignores: my.image')
    rmSync(join(dir, 'my.image'))
    await refused('on no branch')
    git(dir, 'switch', '-C', branch)
    git(dir, 'update-index', '--assume-unchanged', 'a.st')
    await refused('not to look at a.st')
    git(dir, 'update-index', '--no-assume-unchanged', 'a.st')

    expect((await stack.cli('topic', 'worktree', 'remove', 'Careful')).code).toBe(0)
    await topic.until(() => topic.head.value.card.dir === origin && !topic.head.value.card.worktree)
    expect([existsSync(dir), git(origin, 'show', `${branch}:b.st`)]).toEqual([false, 'new\n'])
    const second = await topic.control('addWorktree', {})
    expect(second.branch).toBe(`${branch}-2`)
    rmSync(second.dir, { recursive: true })
    expect(await topic.control('removeWorktree', {})).toMatchObject({ dir: origin })
  })

  test('what is missing is named', async () => {
    const { topic, dir } = await newTopic(client, 'Bare')
    await expect(topic.control('addWorktree', {})).rejects.toThrow('not in a git repository')
    git(dir, 'init')
    await expect(topic.control('addWorktree', {})).rejects.toThrow('no commit yet')
    await expect(topic.control('removeWorktree', {})).rejects.toThrow('has no worktree')
    await expect(newTopic(client, 'Never', { dir, worktree: true })).rejects.toThrow('no commit')
    expect(client.topics.value.map(({ title }) => title)).not.toContain('Never')
  })
})
