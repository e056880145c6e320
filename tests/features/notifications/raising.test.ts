import fc from 'fast-check'
import { expect, test } from 'vitest'
import { GoalRecord } from '../../../runner/features/goals/record.ts'
import { AlertWriter } from '../../../runner/topics/alerts/alerts.ts'
import { Recorder } from '../../../runner/topics/channel/recorder.ts'
import { sealBatch } from '../../../runner/topics/channel/seal-batch.ts'
import { Journal } from '../../../runner/topics/journal/journal.ts'
import { Keyring, newKey } from '../../../shared/crypto/keyring.ts'
import { Batch } from '../../../shared/protocol/topic-frames.ts'
import { FakeClock } from '../../support/fake-clock.ts'
import { MemoryVolume } from '../../support/memory-volume.ts'

function open({ volume = new MemoryVolume(), ...card } = {}) {
  const journal = new Journal(volume, 't')
  const events = { journaled() {}, report() {}, recorded: (entry) => alerts.recorded(entry) }
  const recorder = new Recorder(journal, new FakeClock(), events)
  recorder.setHead({ card: { title: 'Topic', status: 'working', ...card } })
  const alerts = new AlertWriter(recorder)
  const write = (entry) => recorder.write({ ...recorder.position(), ...entry })
  const standing = () => recorder.alerts.standing.map(({ kind }) => kind)
  const turn = (reason) => {
    write({ kind: 'human' })
    write({ kind: 'turnEnd', reason })
    return standing()
  }
  return { volume, journal, recorder, alerts, write, standing, turn }
}

test('a turn raises an alert unless it was cancelled, or its goal carries on', () => {
  const reasons = ['done', 'limit', 'failed', 'cancelled']
  expect(reasons.map(open().turn)).toEqual([['turnEnded'], ['turnFailed'], ['turnFailed'], []])
  const pursued = open({ goal: { id: 'g', text: 'Goal' } })
  expect(reasons.map(pursued.turn)).toEqual([[], [], ['turnFailed'], []])
  new GoalRecord(pursued.recorder).giveUp('limit')
  const given = pursued.recorder.alerts.standing
  expect(given).toMatchObject([{ text: expect.stringContaining('not achieved') }])
  pursued.write({ kind: 'system' })
  pursued.write({ kind: 'turnEnd', reason: 'done' })
  expect(pursued.recorder.alerts.standing).toEqual(given)
})

test('a quiet topic stays quiet through a restart, but for approvals and its own alerts', () => {
  const before = open()
  before.alerts.setQuiet(true)
  before.recorder.flush()
  const { turn, write, alerts, standing } = open({ volume: before.volume })
  expect(['done', 'failed'].flatMap(turn)).toEqual([])
  write({ kind: 'approval', approval: { id: '1', title: 'May I?', options: [], content: [] } })
  alerts.raise({ kind: 'goalAchieved', text: 'All steps are done.' }, 'Run')
  expect(standing()).toEqual(['approval', 'goalAchieved'])
})

test("news during a turn does not take the place of the turn's own alert", () => {
  const { write, alerts, standing } = open()
  write({ kind: 'human' })
  alerts.raiseNews({ kind: 'turnFailed', text: 'A debugger opened.' })
  expect(standing()).toEqual(['turnFailed'])
  write({ kind: 'turnEnd', reason: 'done' })
  expect(standing()).toEqual(['turnEnded'])
})

test('whatever an agent writes, the relay takes its alert', async () => {
  const sender = { keyring: new Keyring([newKey()]), device: { id: 'r'.repeat(64) } }
  const unit = fc.constantFrom('\u0001', '\ud800', '語', '😀', '"', 'a')
  const text = fc.tuple(unit, fc.constantFrom(21, 126, 5000)).map(([one, n]) => one.repeat(n))
  const property = fc.asyncProperty(text, text, text, async (title, question, id) => {
    const { write, recorder, journal } = open({ title })
    const options = ['allow_once', 'reject_once'].map((kind) => ({ id, kind }))
    write({
      kind: 'approval',
      approval: { id: '1'.repeat(16), title: question, options, content: [] },
    })
    recorder.flush()
    const batch = await sealBatch(sender, 't', 1, journal.takeForSending(1))
    expect(Batch.parse(batch).alerts.standing).toHaveLength(1)
  })
  const worst = '\u0001'.repeat(5000)
  await fc.assert(property, { examples: [[worst, worst, 'a'.repeat(126)]] })
})
