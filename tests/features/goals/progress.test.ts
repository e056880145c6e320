import fc from 'fast-check'
import { expect, test } from 'vitest'
import { StallMonitor } from '../../../runner/features/goals/monitor.ts'
import { afterEnding, FRESH, nextStep } from '../../../runner/features/goals/progress.ts'
import { GoalRecord } from '../../../runner/features/goals/record.ts'
import { EndReason } from '../../../shared/protocol/entries.ts'
import { Status } from '../../../shared/protocol/status.ts'
import { FakeClock } from '../../support/fake-clock.ts'

const rarely = (value) => fc.constantFrom(undefined, undefined, undefined, value)
const situations = fc.record({
  card: fc.record({
    goal: fc.option(
      fc.record({ paused: rarely(true), gaveUp: rarely('cancelled'), result: rarely('') }),
      { nil: undefined },
    ),
    status: fc.oneof(fc.constant('endTurn'), fc.constantFrom(...Status.options)),
    approvals: fc.constantFrom([], [], [{ id: 'a', title: 'Export?' }]),
  }),
  progress: fc.record({ continuations: fc.nat(4), failures: fc.nat(1), eager: rarely(true) }),
  busy: rarely(true),
  quietMs: fc.nat(5000),
  stallMs: fc.nat(3000),
  maxContinuations: fc.nat(8),
})

test('a topic is prompted on only when nothing forbids it, and then in the end always', () => {
  const seen = new Set()
  const property = fc.property(situations, (situation) => {
    const { card, progress, busy, quietMs, stallMs, maxContinuations } = situation
    const { goal, status, approvals } = card
    const wanted = goal && !goal.paused && !goal.gaveUp && goal.result === undefined
    const free = wanted && !busy && status === 'endTurn' && approvals.length === 0
    const step = nextStep(situation)
    seen.add(step.do)
    if (!wanted) expect(step.do).toBe('rest')
    else if (!free) expect(step.do).toBe('wait')
    else if (progress.continuations >= maxContinuations) expect(step.do).toBe('giveUp')
    else {
      const dueAt = quietMs + (step.do === 'wait' ? step.ms : 0)
      expect(nextStep({ ...situation, quietMs: dueAt }).do).toBe('promptOn')
      if (!progress.eager) expect(dueAt).toBe(Math.max(quietMs, stallMs))
    }
  })
  fc.assert(property, { numRuns: 2000 })
  expect(seen.size).toBe(4)
})

test('a cancel, or two bad turns in a row, and nothing else, gives a goal up', () => {
  const isBad = (reason) => ['failed', 'refused', 'interrupted'].includes(reason)
  const property = fc.property(fc.array(fc.constantFrom(...EndReason.options)), (reasons) => {
    let progress = FRESH
    for (const [at, reason] of reasons.entries()) {
      const after = afterEnding(progress, reason)
      const twice = isBad(reason) && isBad(reasons[at - 1]) ? 'failing' : undefined
      expect(after.gaveUp).toBe(reason === 'cancelled' ? 'cancelled' : twice)
      progress = after.progress
      if (after.gaveUp) break
    }
  })
  fc.assert(property)
})

function stalledTopic() {
  const clock = new FakeClock()
  const [start, local, prompts, notices] = [clock.now(), {}, [], []]
  const recorder = {
    head: { card: { status: 'endTurn', approvals: [], goal: { id: 'g', text: 'Go' } } },
    setHead: (pieces) => Object.assign(recorder.head, pieces),
    local: (key) => local[key],
    setLocal: (key, value) => Object.assign(local, { [key]: value }),
    write: ({ text }) => notices.push(text),
    position() {},
    flushIfFull() {},
  }
  const topic = {
    ...{ clock, recorder, card: () => recorder.head.card, isBusy: () => false },
    settings: async () => ({
      goalHavingTopicStallThresholdSeconds: 120,
      monitoringIntervalSeconds: 15,
      goalMaxContinuations: 3,
    }),
    async prompt() {
      prompts.push((clock.now() - start) / 1000)
      monitor.noteActivity()
      monitor.lookIn()
    },
  }
  let monitor
  const restart = () => {
    monitor?.stop()
    monitor = new StallMonitor(topic, new GoalRecord(recorder))
    monitor.lookIn()
  }
  restart()
  return { ...topic, prompts, notices, restart, pass: (seconds) => clock.advance(seconds * 1000) }
}

test('each stall is prompted on, up to a cap that a restart does not lift', async () => {
  const { pass, restart, prompts, notices, card } = stalledTopic()
  await pass(300)
  restart()
  await pass(86_400)
  expect(prompts).toEqual([120, 240, 420])
  expect(card().goal.gaveUp).toBe('limit')
  expect(notices).toEqual([expect.stringContaining('goalMaxContinuations')])
})

test('an open approval holds the prompt back for as long as it is open', async () => {
  const { pass, prompts, card } = stalledTopic()
  card().approvals = [{ id: 'a', title: 'Export?' }]
  await pass(3600)
  expect(prompts).toEqual([])
  card().approvals = []
  await pass(15)
  expect(prompts).toHaveLength(1)
})
