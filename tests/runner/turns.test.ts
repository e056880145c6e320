import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Approvals } from '../../runner/topics/approvals.ts'
import { Recorder } from '../../runner/topics/channel/recorder.ts'
import { Journal } from '../../runner/topics/journal/journal.ts'
import { TranscriptWriter } from '../../runner/topics/transcript-writer.ts'
import { Turns } from '../../runner/topics/turns.ts'
import { EndReason } from '../../shared/protocol/entries.ts'
import { Transcript } from '../../shared/transcript/fold.ts'
import { isFinal } from '../../shared/transcript/items.ts'
import { FakeClock } from '../support/fake-clock.ts'
import { MemoryVolume } from '../support/memory-volume.ts'

const options = [{ id: 'yes', label: 'Yes', kind: 'allow_once' }]
const card = {
  title: 't',
  agent: 'a',
  packages: [],
  createdAt: 0,
  status: 'initial',
  approvals: [],
}

/** One life of the runner. `work` is the agent's side of the turn under way. */
function boot(volume) {
  const clock = new FakeClock()
  const journal = new Journal(volume, 'j')
  const recorder = new Recorder(journal, clock, { journaled() {}, recorded() {}, report() {} })
  const transcript = new TranscriptWriter({ recorder, sendLive() {} }, clock)
  const approvals = new Approvals(recorder, clock)
  const life = { clock, volume, journal, recorder, transcript, approvals, work: undefined }
  const running = {
    prompt: (_blocks, signal) =>
      new Promise((resolve, reject) => {
        life.work = { resolve, reject }
        signal.addEventListener('abort', () => resolve({ reason: 'cancelled' }))
      }),
  }
  const agent = { forTurn: () => running, replied() {}, markIdle() {} }
  life.turns = new Turns({ ...life, agent, card: () => card, features: () => [] })
  if (!recorder.head.card) recorder.setHead({ card })
  life.turns.interrupt()
  return life
}

function prompt({ turns }, id) {
  if (!turns.current) void turns.run({ id, text: id })
}

const events = {
  prompt: (life, n) => prompt(life, `turn${n}`),
  say: (life) => life.turns.current && life.transcript.text('agent', 'text'),
  ask: (life) =>
    void life.approvals.ask({
      source: 'agent',
      title: 'q',
      options,
      output: [],
      timeout: { seconds: 9 },
    }),
  answer({ recorder, approvals }, n) {
    const open = recorder.head.approvals ?? []
    if (open.length > 0) approvals.answer(open[n % open.length].id, 'yes', { id: 'd', name: 'd' })
  },
  cancel: ({ turns }) => turns.current && turns.cancel(turns.current),
  stop: (life, n) =>
    life.work?.resolve({ reason: EndReason.options[n % EndReason.options.length] }),
  fail: (life) => life.work?.reject(new Error('the agent died')),
  wait: (life, n) => life.clock.advance(n * 500),
  diskFull({ volume }, n) {
    volume.full = n % 2 === 0
  },
}

test('no order of events leaves a topic working, or anything open, for ever', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom('crash', ...Object.keys(events)), { maxLength: 30 }),
      async (names) => {
        let life = boot(new MemoryVolume())
        for (const [n, name] of names.entries()) {
          if (name === 'crash') life = boot(new MemoryVolume(life.volume.files))
          else await events[name](life, n)
          await life.clock.advance(0)
          const { status, turn, approvals } = life.recorder.head.card
          expect(status === 'waitingForHuman').toBe(approvals.length > 0)
          expect(status === 'working').toBe(turn !== undefined && approvals.length === 0)
        }
        life.volume.full = false
        await life.clock.advance(30_000)
        life.work?.resolve({ reason: 'done' })
        await life.clock.advance(30_000)

        const journal = new Journal(life.volume, 'j')
        const fold = new Transcript()
        const rows = Array.from(
          { length: journal.lastSeq },
          (_, index) => journal.takeForSending(index + 1).entries,
        )
        for (const [index, entries] of rows.entries()) fold.applyRow(index + 1, entries)
        const turnsOf = (kind) =>
          rows.flat().flatMap((entry) => (entry.kind === kind ? entry.turn : []))
        expect(['initial', 'endTurn']).toContain(journal.head.card.status)
        expect(turnsOf('turnEnd')).toEqual(turnsOf('human'))
        expect(fold.items.filter((item) => !isFinal(item))).toEqual([])
      },
    ),
    { numRuns: 300 },
  ))

test('the agent is not called until the start of its turn is on disk', async () => {
  const life = boot(new MemoryVolume())
  life.volume.full = true
  prompt(life, 'turn')
  await life.clock.advance(10_000)
  expect(life.work).toBeUndefined()
  life.volume.full = false
  await life.clock.advance(10_000)
  expect(life.work).toBeDefined()
})
