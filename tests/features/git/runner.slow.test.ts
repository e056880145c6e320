import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { undoTurn } from '../../../shared/features/undo/client.ts'
import { listen } from '../../runner/cli/support.ts'
import { script as steps } from '../../support/scripted-agent.ts'
import { newTopic, runTurn, textsOf } from '../../support/topics.ts'
import { commit, git, write } from '../review/support.ts'
import { checkRun, gitStack, IDENTITY, script } from './support.ts'

const HOSTILE = '--amend $(touch pwned) `touch pwned`; "q"'

let world
let client

beforeAll(async () => {
  world = await gitStack()
  client = await world.stack.client()
})
afterAll(() => world.stop())

const status = ({ id, runner }) => client.query(runner, 'gitStatus', { topic: id })
const request = ({ id, runner }) => client.query(runner, 'pullRequest', { topic: id })
const cli = (...args) => world.stack.cli('git', ...args)
const tip = (dir, ref = 'HEAD') => git(dir, 'rev-parse', ref).trim()
const card = (topic) => topic.head.value.card.git

async function start(name, { branch, files } = {}) {
  const { dir, remote } = world.project(name, files)
  if (branch) {
    git(dir, 'update-ref', `refs/heads/${branch}`, 'HEAD')
    git(dir, 'symbolic-ref', 'HEAD', `refs/heads/${branch}`)
    commit(write(dir, { 'work.st': 'work\n' }))
  }
  return { dir, remote, topic: (await newTopic(client, name, { dir })).topic }
}

describe('status and commits', () => {
  test('the card follows a turn, a commit and a push, and text stays text', async () => {
    const { dir, remote, topic } = await start('day', { files: { 'a.st': '1', 'gone.st': '1' } })
    expect(card(topic)).toEqual({ branch: 'main', ahead: 0, behind: 0, changed: 0 })
    rmSync(join(dir, 'gone.st'))
    await runTurn(
      topic,
      steps([
        { write: 'a.st', text: '2' },
        { write: '-é *.st', text: 'new' },
      ]),
    )
    expect(card(topic).changed).toBe(3)
    expect((await cli('status', 'day')).stdout).toMatch(/On main\nLevel.*\nadded +-é \*\.st\n/)

    const made = await cli('commit', 'day', '--json', '--message', `${HOSTILE}\n\n#total is new`)
    expect(made.json).toEqual([{ commit: tip(dir), branch: 'main', subject: HOSTILE, changed: 3 }])
    expect(git(dir, 'log', '--format=%B')).toBe(`${HOSTILE}\n\n#total is new\n\nStep\n\n`)
    expect(git(dir, 'status', '--porcelain')).toBe('')
    await topic.until(() => card(topic).ahead === 1 && card(topic).changed === 0)

    expect((await cli('push', 'day')).stdout).toBe('Pushed main to origin.\n')
    expect(tip(remote, 'main')).toBe(tip(dir))
    expect(await topic.control('gitPush', {})).toMatchObject({ upToDate: true })
    expect(card(topic).ahead).toBe(0)
    expect(textsOf(topic, 'system').join()).toMatch(/Committed 3 files to main.*Pushed main/)
  })

  test('an undo, and git in a terminal, reach the card and `topic show`', async () => {
    const { dir, topic } = await start('undone')
    await runTurn(topic, steps([{ write: 'a.st', text: '2' }]))
    expect(card(topic).changed).toBe(1)
    await undoTurn(client, topic, { take: ['a.st'] })
    await topic.until(() => card(topic).changed === 0)
    git(dir, 'switch', '-c', 'by-hand')
    const shown = await world.stack.cli('topic', 'show', 'undone', '--json')
    expect(shown.json[0].git).toEqual({ branch: 'by-hand', ahead: 0, behind: 0, changed: 0 })
  })

  test('only the chosen files are committed, and earlier work only by name', async () => {
    const { dir } = world.project('mine', { 'a.st': '1', 'mine.st': '1', 'staged.st': '1' })
    git(write(dir, { 'mine.st': '2', 'staged.st': '2' }), 'add', 'staged.st')
    const { topic } = await newTopic(client, 'mine', { dir })
    const commitAll = () => topic.control('gitCommit', { message: 'All' })
    await expect(commitAll()).rejects.toThrow('from before this topic is uncommitted: mine.st')

    write(dir, { 'a.st': '2', '*.st': 'new', 'lib/b.st': 'new' })
    expect(await cli('commit', 'mine', '-m', 'Two', '*.st', './lib/')).toMatchObject({
      code: 0,
      stderr: '',
    })
    expect(git(dir, 'show', '--format=', '--name-only')).toBe('*.st\nlib/b.st\n')
    await commitAll()
    expect(git(dir, 'status', '--porcelain')).toBe(' M mine.st\nM  staged.st\n')
    const outside = topic.control('gitCommit', { message: 'x', files: ['../day/a.st'] })
    await expect(outside).rejects.toThrow('has no uncommitted changes')
    await topic.control('gitCommit', { message: 'Mine', files: ['mine.st'] })
    expect(git(dir, 'status', '--porcelain')).toBe('M  staged.st\n')
  })

  test('a topic in a subfolder sees only its own files, and an untracked one has no git', async () => {
    const { dir } = world.project('mono', { 'app/a.st': '1', 'other.st': '1' })
    const { topic } = await newTopic(client, 'app', { dir: join(dir, 'app') })
    write(dir, { 'app/a.st': '2', 'other.st': '2', 'loose/x': '1' })
    git(write(join(dir, 'app/nested'), { x: '1' }), 'init')
    expect((await status(topic)).files).toEqual([{ path: 'a.st', change: 'changed' }])
    await topic.control('gitCommit', { message: 'App' })
    expect(git(dir, 'show', '--format=', '--name-only')).toBe('app/a.st\n')

    const loose = await newTopic(client, 'loose', { dir: join(dir, 'loose') })
    expect(await status(loose.topic)).toBeNull()
    await expect(loose.topic.control('gitPush', {})).rejects.toThrow('not in a git repository')
  })

  test('a new repository takes its first commit, and has no remote to push to', async () => {
    const dir = join(world.stack.root, 'fresh')
    git(world.stack.root, 'init', '-b', 'main', dir)
    const { topic } = await newTopic(client, 'fresh', { dir })
    write(dir, { 'a.st': '1' })
    expect(await topic.control('gitCommit', { message: 'First' })).toMatchObject({ changed: 1 })
    await expect(topic.control('gitPush', {})).rejects.toThrow('git remote add')
  })

  test('a refused commit says why, and leaves the index as it was', async () => {
    const { dir, topic } = await start('hooked')
    const attempt = (message = 'Try') => expect(topic.control('gitCommit', { message })).rejects
    await attempt().toThrow('nothing to commit')
    write(dir, { 'a.st': '2', 'new.st': '1' })
    await attempt(' ').toThrow('needs a message')
    await attempt('a\0b').toThrow('NUL')
    script(join(dir, '.git/hooks/pre-commit'), 'echo "Cart>>total has no comment"; exit 1')
    await attempt().toThrow(/hooks refused:\n\nCart>>total has no comment/)
    expect(git(dir, 'status', '--porcelain')).toBe(' M a.st\n?? new.st\n')

    rmSync(join(dir, '.git/hooks/pre-commit'))
    onTestFinished(() => void write(world.stack.dir, { '.gitconfig': IDENTITY }))
    write(world.stack.dir, { '.gitconfig': '[user]\nuseConfigOnly = true\n' })
    await attempt().toThrow('Git does not know who you are')
    git(dir, 'checkout', '--detach')
    await attempt().toThrow('No branch is checked out')
    write(dir, { '.git/MERGE_HEAD': tip(dir) })
    await attempt().toThrow('A git merge is under way')
  })

  test('reading the status runs nothing that the repository names', async () => {
    const { dir, topic } = await start('inert', { files: { '.gitattributes': '* filter=f' } })
    const ran = join(world.stack.dir, 'ran')
    script(join(dir, '.git/run'), `echo > '${ran}'`)
    for (const key of ['core.fsmonitor', 'filter.f.clean']) git(dir, 'config', key, '.git/run')
    write(dir, { '.gitattributes': '? filter=f' })
    expect((await status(topic)).changed).toBe(1)
    expect(existsSync(ran)).toBe(false)
  })
})

describe('pushing', () => {
  test('a rejected push is not forced, and then shows how far behind it is', async () => {
    const { dir, remote, topic } = await start('raced')
    const other = join(world.stack.dir, 'other')
    git(world.stack.dir, 'clone', remote, other)
    git(commit(write(other, { theirs: '1' })), 'push')
    git(commit(write(dir, { ours: '1' })), 'config', 'remote.origin.push', '+refs/*:refs/*')
    await expect(topic.control('gitPush', {})).rejects.toThrow('commits that this branch lacks')
    expect(tip(remote, 'main')).toBe(tip(other))
    expect(card(topic)).toMatchObject({ ahead: 1, behind: 1 })

    git(commit(write(other, { theirs: '2' })), 'push')
    expect((await cli('status', 'raced', '--fetch')).stdout).toContain('origin/main, 2 behind')
  })

  test.each(['--force', '+main', '$(id)>pwned;x'])(
    'the branch %s goes to its namesake, though it tracks main',
    async (branch) => {
      const { dir, remote, topic } = await start(`named-${branch.length}`, { branch })
      git(dir, 'config', `branch.${branch}.remote`, 'origin')
      git(dir, 'config', `branch.${branch}.merge`, 'refs/heads/main')
      expect(await status(topic)).toMatchObject({ branch, ahead: 1, against: 'origin/main' })
      await topic.control('gitPush', {})
      expect(tip(remote, `refs/heads/${branch}`)).toBe(tip(dir))
      expect(tip(remote, 'main')).not.toBe(tip(dir))
      expect(await status(topic)).toMatchObject({ ahead: 0, changed: 0 })
    },
  )

  test('a hook on either side, and a missing login, are named', async () => {
    const { dir, remote, topic } = await start('refused', { branch: 'fix' })
    const attempt = () => expect(topic.control('gitPush', {})).rejects
    script(join(remote, 'hooks/pre-receive'), 'echo "Protected branch"; exit 1')
    await attempt().toThrow(/The remote refused it.*Protected branch/s)
    script(join(dir, '.git/hooks/pre-push'), 'echo "3 tests fail"; exit 1')
    await attempt().toThrow(/hooks refused.*3 tests fail/s)
    const { port } = await listen((_, response) => {
      response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end()
    })
    git(dir, 'remote', 'set-url', 'origin', `http://s3cret@127.0.0.1:${port}/shop.git`)
    const { message } = await topic.control('gitPush', {}).catch((error) => error)
    expect(message).toContain('Git has no login')
    expect(message + JSON.stringify(await status(topic))).not.toContain('s3cret')
  })
})

describe('pull requests', () => {
  test('one is opened once, and its checks say which commit they ran on', async () => {
    const { dir, topic } = await start('pr', { branch: '12' })
    world.setGithub({})
    expect(await request(topic)).toMatchObject({ state: 'none' })
    const opened = await cli('pr', 'pr', '--json', '--title', HOSTILE, '--body', '-F x', '--draft')
    expect(opened.json).toMatchObject([{ state: 'draft', number: 1, title: HOSTILE, checks: [] }])
    expect(world.github().requests).toMatchObject([{ body: '-F x', baseRefName: 'main' }])

    const checks = [
      checkRun('12', 'COMPLETED', 'SUCCESS'),
      checkRun('13', 'COMPLETED', 'TIMED_OUT', 'javascript:alert(1)'),
      checkRun('14', 'IN_PROGRESS', ''),
      { __typename: 'StatusContext', context: 'cover', state: 'ERROR', targetUrl: '' },
    ]
    world.setGithub({ ...world.github(), checks })
    const found = await request(topic)
    expect(found.stale).toBe(false)
    expect(found.checks).toEqual([
      { name: 'CI / 12', state: 'passed', url: 'https://ci.invalid/12' },
      { name: 'CI / 13', state: 'failed' },
      { name: 'CI / 14', state: 'pending', url: 'https://ci.invalid/14' },
      { name: 'cover', state: 'failed' },
    ])
    commit(write(dir, { more: '1' }))
    const again = await cli('pr', 'pr')
    expect(again.stdout).toMatch(/pull\/1\npassed +CI \/ 12/)
    expect(again.stderr).toContain('ran on another commit')

    const [first] = world.github().requests
    world.setGithub({ requests: [{ ...first, state: 'MERGED' }] })
    expect(await topic.control('openPullRequest', {})).toMatchObject({ number: 2, title: 'pr' })
  })

  test('without gh or its login there is a link, and the base itself is not pushed', async () => {
    const { dir, remote, topic } = await start('link', { branch: 'fix' })
    const open = () => topic.control('openPullRequest', {})
    world.setGithub(undefined)
    await expect(open()).rejects.toThrow(/fix was pushed.*`gh` is not on/)

    const address = 'git@github.invalid:shop/shop.git'
    const url = 'https://github.invalid/shop/shop/compare/main...fix?expand=1'
    git(dir, 'config', `url.${remote}.insteadOf`, address)
    git(dir, 'remote', 'set-url', 'origin', address)
    expect((await cli('pr', 'link')).stdout).toContain(`Open the pull request here:\n${url}`)
    world.setGithub({ elsewhere: true })
    expect(await open()).toMatchObject({ state: 'unknown', url })
    world.setGithub({ loggedOut: true })
    await expect(open()).rejects.toThrow(/not logged in.*compare\/main\.\.\.fix/s)
    expect((await request(topic)).reason).toContain('not logged in')

    git(dir, 'switch', 'main')
    commit(write(dir, { more: '1' }))
    await expect(open()).rejects.toThrow('needs another branch than main')
    expect(tip(remote, 'main')).not.toBe(tip(dir))
  })
})
