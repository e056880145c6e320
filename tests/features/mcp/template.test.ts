import {
  mkdir,
  mkdtemp,
  readdir,
  readFile,
  readlink,
  realpath,
  rm,
  symlink,
  writeFile,
} from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { TOOLS } from '../../../runner/features/mcp/tools/index.ts'
import { refactorTool } from '../../../runner/features/refactor/tool.ts'
import { PHARO_GUIDE } from '../../../runner/features/template/guide.ts'
import { templateFeature } from '../../../runner/features/template/index.ts'

let scratch: string
beforeEach(async () => {
  scratch = await realpath(await mkdtemp(join(tmpdir(), 'template-')))
})
afterEach(() => rm(scratch, { recursive: true }))

async function choose(path: string, created = true) {
  const dir = join(scratch, path)
  await mkdir(dir, { recursive: true })
  await templateFeature(join(scratch, 'root')).directoryChosen?.(dir, created)
  return (await readdir(dir)).sort()
}

test('new directories under the root get the guide, even when made together', async () => {
  for (const files of await Promise.all([choose('root/a'), choose('root/b')])) {
    expect(files).toEqual(['.agents', '.claude', 'AGENTS.md', 'CLAUDE.md'])
  }
  expect(await readFile(join(scratch, 'root/b/AGENTS.md'), 'utf8')).toBe(PHARO_GUIDE)
})

test("the user's own directories get nothing", async () => {
  expect(await choose('root/existing', false)).toEqual([])
  expect(await choose('root-of-another')).toEqual([])
})

test("the user's template is copied as it is", async () => {
  const template = join(scratch, 'root/topic-template')
  await mkdir(join(template, '.claude'), { recursive: true })
  await writeFile(join(template, '.claude/rules.md'), 'mine')
  await symlink('.claude/rules.md', join(template, 'CLAUDE.md'))
  expect(await choose('root/a')).toEqual(['.claude', 'CLAUDE.md'])
  expect(await readlink(join(scratch, 'root/a/CLAUDE.md'))).toBe('.claude/rules.md')
  expect(await readFile(join(scratch, 'root/a/CLAUDE.md'), 'utf8')).toBe('mine')
})

test('the guide names only tools that exist', () => {
  const named = PHARO_GUIDE.match(/pharo_\w+/g) as string[]
  const tools = [...TOOLS.pharo, refactorTool(undefined)]
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining([...new Set(named)]))
})
