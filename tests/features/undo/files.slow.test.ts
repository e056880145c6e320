import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { redoTurn } from '../../../shared/features/undo/client.ts'
import { git, useStack } from './support.ts'

const world = useStack(false)
const PICTURE = Buffer.from([0x89, 0x50, 0, 0xff, 0xfe, 0x0d, 0x0a])
const recordsOf = ({ info }) => join(world.stack.home, 'runner', 'turns', info.id)

test.each(['a plain folder', 'a repository'])(
  'every kind of file goes back in %s',
  async (kind) => {
    const user = await world.open()
    const at = (path: string) => join(user.dir, path)
    for (let index = 0; index < 100; index++) user.write(`many/${index}.txt`, `${index}\n`)
    user.write('logo.png', PICTURE)
    user.write('windows.txt', 'one\r\ntwo\r\n')
    user.write('run.sh', 'true\n')
    user.write('swap', 'a file\n')
    user.write('.gitignore', '.env\n')
    user.write('.env', 'KEY=1\n')
    chmodSync(at('run.sh'), 0o755)
    symlinkSync('run.sh', at('link'))
    if (kind === 'a repository') {
      git(user.dir, 'init')
      git(user.dir, 'config', 'core.autocrlf', 'input')
      git(user.dir, 'add', '.')
      git(user.dir, 'commit', '-m', 'Start')
    }
    user.write('many/1.txt', 'Not committed\n')
    await user.turn(() => {
      for (const path of ['run.sh', 'link', 'swap']) rmSync(at(path))
      for (const path of ['logo.png', 'windows.txt', '.env', 'many/1.txt', 'swap/new/a.txt']) {
        user.write(path, 'Changed\n')
      }
      user.write('Pharo.changes', 'The image writes this.')
    })
    expect(user.cards()[0].counts).toEqual({ definitions: 0, files: 8 })
    // Git has the unchanged files, so they are not copied.
    const copies = readdirSync(join(recordsOf(user), 'copies')).length
    expect(copies < 10).toBe(kind === 'a repository')

    expect((await user.undo()).filesOnly).toBeUndefined()
    expect(readFileSync(at('logo.png'))).toEqual(PICTURE)
    expect(['windows.txt', '.env', 'many/1.txt', 'swap', 'Pharo.changes'].map(user.read)).toEqual([
      'one\r\ntwo\r\n',
      'KEY=1\n',
      'Not committed\n',
      'a file\n',
      'The image writes this.',
    ])
    expect([statSync(at('run.sh')).mode & 0o100, readlinkSync(at('link'))]).toEqual([
      0o100,
      'run.sh',
    ])
    await redoTurn(user.topic)
    expect([user.read('swap/new/a.txt'), existsSync(at('run.sh'))]).toEqual(['Changed\n', false])
  },
)

test('a folder that git no longer ignores is not taken for new', async () => {
  const user = await world.open()
  git(user.dir, 'init')
  user.write('.gitignore', 'private/\n')
  user.write('private/key', 'secret')
  await user.turn(() => user.write('.gitignore', ''))
  expect(user.changed()).toEqual(['.gitignore'])
})

test('a file that is too large to copy is named, and stays', async () => {
  const user = await world.open()
  await user.turn(() => {
    user.write('notes.md', 'Done.')
    user.write('film.mov', '')
    truncateSync(join(user.dir, 'film.mov'), 40 * 1024 * 1024)
  })
  expect((await user.cli('undo')).stdout).toContain('film.mov No copy could be kept')
  const { stdout } = await user.cli('undo', '--unsure', 'undo')
  expect(stdout).toBe('± Undone: notes.md. Left unchanged: film.mov.\n')
})

test('a turn whose agent died is recorded', async () => {
  const user = await world.open()
  await user.turn(() => user.write('first.md', 'x'))
  expect(await user.turn(() => user.write('second.md', 'x'), [{ exit: 1 }])).toMatchObject({
    reason: 'failed',
  })
  await user.undo()
  expect([user.read('first.md'), user.read('second.md')]).toEqual(['x', undefined])
})

test('a turn whose start was lost says so, and an undo does not pass over it', async () => {
  const user = await world.open()
  await user.turn(() => user.write('first.md', 'x'))
  const end = await user.begin()
  user.write('second.md', 'x')
  await world.stack.runner.kill()
  rmSync(join(recordsOf(user), 'start.json'))
  await world.stack.runner.start()
  await end()
  const { code, stderr } = await user.cli('undo')
  expect([code, user.read('first.md')]).toEqual([1, 'x'])
  await expect.poll(() => user.cards()[1]?.cannotUndo).toContain('The runner stopped')
  const [, item] = /cannot be undone.*--turn (\d+)/.exec(stderr)
  expect((await user.cli('undo', '--turn', item)).stdout).toBe('± Undone: first.md\n')
})

test('the commands list, show and restore what an undo deleted, after a backup too', async () => {
  const user = await world.open()
  const { stack } = world
  await user.turn(() => user.write('notes.md', 'Worth \x1b[31mkeeping.\n'))
  expect((await user.cli('history')).stderr).toContain('Nothing has been overwritten')
  await user.cli('undo')
  const entry = JSON.parse((await user.cli('history', '--json')).stdout)
  expect(entry).toMatchObject({ cause: 'undo', items: [{ side: 'files', name: 'notes.md' }] })
  expect((await user.cli('history')).stdout).toMatch(/just now +undo +notes.md in the files/)
  const { stdout } = await user.cli('history', entry.id)
  expect([stdout.includes('keeping.'), stdout.includes('\x1b')]).toEqual([true, false])
  expect((await user.cli('restore', '../start')).stderr).toContain('has no entry')

  const backup = join(stack.dir, 'backup')
  stack.env.PHARO_RELAY_PASSPHRASE = 'a long enough passphrase'
  expect(await stack.cli('backup', backup)).toMatchObject({ code: 0 })
  await stack.runner.stop()
  rmSync(join(stack.home, 'runner', 'history'), { recursive: true })
  expect(await stack.cli('restore', backup)).toMatchObject({ code: 0 })
  await stack.runner.start()
  expect((await user.cli('restore', entry.id)).stdout).toBe('Restored notes.md in the files.\n')
  expect(user.read('notes.md')).toBe('Worth \x1b[31mkeeping.\n')
})

test('the history is read to its end', async () => {
  const user = await world.open()
  await user.turn(() => user.write('notes.md', 'x'))
  for (let round = 0; round < 22; round++) {
    await user.undo()
    await redoTurn(user.topic)
  }
  expect(new Set((await user.history()).map(({ id }) => id)).size).toBe(22)
})
