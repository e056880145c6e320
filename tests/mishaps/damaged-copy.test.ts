import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { folderCandidates, keepFolder } from '../../runner/features/review/folder-baseline.ts'
import { ownStack } from './support.ts'

test("a review does not take a damaged copy for a file's earlier text", async () => {
  const { root, dir } = await ownStack({ relay: false })
  const store = join(dir, 'copies')
  writeFileSync(join(root, 'a.st'), 'before')
  const kept = await keepFolder(root, store)
  writeFileSync(join(root, 'a.st'), 'afterwards')
  const [changed] = await folderCandidates(root, store, kept)
  expect(await changed.before()).toMatchObject({ bytes: Buffer.from('before') })
  writeFileSync(join(store, kept.find(({ path }) => path === 'a.st').id), 'bef')
  expect(await changed.before()).toMatchObject({ omitted: expect.stringContaining('is damaged') })
})
