import { PassThrough, Readable } from 'node:stream'
import { setImmediate as tick } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { streamOf } from '../../runner/agents/wire.ts'
import { Recorder } from '../../runner/topics/channel/recorder.ts'
import { Journal } from '../../runner/topics/journal/journal.ts'
import { FakeClock } from '../support/fake-clock.ts'
import { MemoryVolume } from '../support/memory-volume.ts'

const LINES = 12
const text = 'x'.repeat(1024 * 1024)

test('an agent waits while a full disk holds back 8 MiB, and all of it is written later', async () => {
  const clock = new FakeClock()
  const volume = new MemoryVolume()
  const journal = new Journal(volume, 'j')
  const recorder = new Recorder(journal, clock, { journaled() {}, recorded() {}, report() {} })
  let taken = 0
  const take = () => {
    taken++
    recorder.write({ kind: 'agent', ...recorder.position(), offset: 0, text })
    recorder.flushIfFull()
    return true
  }
  const stdout = Readable.from(Array.from({ length: LINES }, () => Buffer.from('{}\n')))
  volume.full = true

  const { readable } = streamOf(
    { stdin: new PassThrough(), stdout },
    { take, room: () => recorder.room() },
  )
  const end = readable.getReader().read()
  await expect.poll(() => taken).toBeGreaterThanOrEqual(8)
  await tick()
  expect(taken).toBe(8)

  volume.full = false
  await clock.advance(2_000)
  expect(await end).toMatchObject({ done: true })
  expect(journal.lastSeq).toBe(LINES)
})
