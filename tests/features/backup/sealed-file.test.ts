import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { expect, onTestFinished, test } from 'vitest'
import { SealedFile, sealRecords } from '../../../runner/features/backup/sealed-file.ts'

test('records come back whole, and no cut, changed byte or reordering goes unnoticed', async () => {
  const dir = await mkdtemp(join(tmpdir(), 'sealed-'))
  onTestFinished(() => rm(dir, { recursive: true }))
  const path = join(dir, 'file')
  const records = [{ text: 'one' }, ['two', '😀']]
  const chunks = await Readable.from(sealRecords('café au lait', Readable.from(records))).toArray()
  const [header, first, second, end] = chunks
  const whole = Buffer.concat(chunks)
  await writeFile(path, whole)
  const file = await SealedFile.open(path, async () => 'café au lait'.normalize('NFD'))
  const read = async (...parts) => {
    await writeFile(path, Buffer.concat(parts))
    return Readable.from(file.records()).toArray()
  }

  expect(await read(whole)).toEqual(records)
  for (let at = header.length; at < whole.length; at++) {
    await expect(read(whole.subarray(0, at))).rejects.toThrow('cut short')
    const changed = whole.map((byte, index) => (index === at ? byte ^ 1 : byte))
    await expect(read(changed)).rejects.toThrow(/damaged|cut short/)
  }
  await expect(read(header, second, first, end)).rejects.toThrow('damaged')
  await expect(read(header, first, end)).rejects.toThrow('damaged')
  await expect(read(whole, end)).rejects.toThrow('damaged')
})
