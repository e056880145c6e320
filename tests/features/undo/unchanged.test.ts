import { mkdtempSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { changesSince, readFolderState } from '../../../runner/features/undo/folder-state.ts'
import { TurnRecords } from '../../../runner/features/undo/turn-records.ts'
import { SETTLED_AFTER_MS } from '../../../runner/system/files/stamps.ts'
import { repository, write } from '../review/support.ts'

/** A repository whose files look as if they were written a while ago. */
async function project() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'unchanged-')))
  onTestFinished(() => {
    vi.useRealTimers()
    rmSync(home, { recursive: true })
  })
  const dir = repository(join(home, 'project'), { 'docs/a.md': 'a' })
  write(dir, { 'out/b.md': 'b', '.git/info/exclude': 'out/\n' })
  const written = Date.now()
  await vi.waitUntil(() => Date.now() > written + 20)
  vi.useFakeTimers({ toFake: ['Date'], now: written + 2 * SETTLED_AFTER_MS })
  const records = new TurnRecords(join(home, 'turns'))
  const place = { dir, srcDir: join(dir, 'src'), home, copies: records.copies }
  return { dir, home, place, records, start: await readFolderState(place) }
}

test('an unchanged directory is not listed again, and a new file deep in it is found', async () => {
  const { dir, place, start } = await project()
  expect(await changesSince(place, start)).toEqual([])
  expect(await readFolderState(place, start)).toBe(start)
  write(dir, { 'docs/new.md': '' })
  expect(await changesSince(place, start)).toMatchObject([{ path: 'docs/new.md' }])
})

test('a folder that git no longer ignores is followed from the next turn', async () => {
  const { dir, place, start } = await project()
  writeFileSync(join(dir, '.git/info/exclude'), '')
  const { files } = await readFolderState(place, start)
  expect(files.map(({ path }) => path)).toEqual(['docs/a.md', 'out/b.md'])
})

test('a start that repeats the last is not written again, and reads back as its own turn', async () => {
  const { home, place, records, start: folder } = await project()
  const start = { srcDir: place.srcDir, folder, hadImage: false }
  const file = () => statSync(join(home, 'turns', 'start.json')).ino
  const readBack = () => new TurnRecords(join(home, 'turns')).readStart()
  await records.writeStart({ ...start, turn: 'one' })
  const first = file()
  await records.writeStart({ ...start, turn: 'two' })
  expect(file()).toBe(first)
  expect(await readBack()).toEqual({ ...start, turn: 'two' })
  await records.writeStart({ ...start, turn: 'three', hadImage: true })
  expect(await readBack()).toEqual({ ...start, turn: 'three', hadImage: true })
})
