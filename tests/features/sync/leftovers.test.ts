import { spawnSync } from 'node:child_process'
import { readdirSync, writeFileSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { expect, test } from 'vitest'
import { tempBeside } from '../../../runner/system/files/temp-beside.ts'
import { shop } from './support.ts'

test("a killed runner's temporary file is removed, but not a live one's or the user's", async () => {
  const { path, sides } = await shop()
  const listed = () => readdirSync(dirname(path())).sort()
  const before = listed()
  const inUse = tempBeside(path())
  const { pid: ended } = spawnSync(process.execPath, ['-e', '0'])
  const abandoned = inUse.replace(`.pharo-relay-${process.pid}-`, `.pharo-relay-${ended}-`)
  const users = `${path()}.tmp`
  for (const file of [inUse, abandoned, users]) writeFileSync(file, 'Class {')
  expect(listed()).toHaveLength(before.length + 3)

  expect(await sides()).toEqual([])
  expect(listed()).toEqual([...before, basename(inUse), basename(users)].sort())
})
