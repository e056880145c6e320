import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { DELAY_MS, KeepAwake, LINGER_MS } from '../../../runner/features/awake/keep-awake.ts'
import { fileLog } from '../../../runner/system/log/log.ts'
import { eventsBetween, needsAttention } from '../../../shared/features/notifications/events.ts'
import { FakeClock } from '../../support/fake-clock.ts'

test('the log keeps its newest lines, in a bounded set of files', () => {
  const dir = mkdtempSync(join(tmpdir(), 'log-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  const log = fileLog(join(dir, 'log'), { fileBytes: 500, olderFiles: 2 })
  for (let n = 0; n < 100; n++) log({ event: 'turnStarted', topic: 't', turn: `turn-${n}` })
  expect(readdirSync(dir).sort()).toEqual(['log', 'log.1', 'log.2'])
  for (const name of readdirSync(dir)) expect(statSync(join(dir, name)).size).toBeLessThan(501)
  expect(readFileSync(join(dir, 'log'), 'utf8')).toContain('turn-99')
})

async function beginTurn(awake: KeepAwake, id: string, keepAwake = true) {
  const feature = awake.feature({ id, settings: async () => ({ keepAwake }) })
  await feature.beforeTurn({ signal: new AbortController().signal })
  return feature.turnEnded
}

test('the computer stays awake until shortly after the last turn, unless told not to', async () => {
  const clock = new FakeClock()
  const awake = new KeepAwake(clock, () => {}, [[process.execPath, '-']])
  await beginTurn(awake, 'off', false)
  await clock.advance(DELAY_MS)
  expect(awake.isHolding).toBe(false)
  const ends = [await beginTurn(awake, 'a'), await beginTurn(awake, 'b')]
  await clock.advance(DELAY_MS)
  for (const end of ends) {
    expect(awake.isHolding).toBe(true)
    end()
    await clock.advance(LINGER_MS)
  }
  expect(awake.isHolding).toBe(false)
})

test('with no inhibitor that works, the runner says so once', async () => {
  const reports: string[] = []
  const clock = new FakeClock()
  const awake = new KeepAwake(clock, (text) => reports.push(text), [['/no/first'], ['/no/second']])
  for (const id of ['a', 'b']) {
    await beginTurn(awake, id)
    await clock.advance(DELAY_MS)
    await expect.poll(() => awake.isHolding).toBe(false)
    await clock.advance(3_600_000)
  }
  expect(reports).toEqual([expect.stringContaining('/no/second is missing')])
})

const view = (fields, online = true) => ({
  topics: [{ id: 't', title: 'T', runner: 'r', approvals: [], ...fields }],
  runners: [{ id: 'r', name: 'R', online }],
})

test('whichever views are missed, a turn that is told of starts once and then ends once', () => {
  const ended = (n: number) => (n > 0 ? { id: `turn-${n}`, reason: 'done' } : undefined)
  const history = [1, 2, 3, 4].flatMap((n) => [
    view({ turn: `turn-${n}`, lastTurn: ended(n - 1) }),
    view({ lastTurn: ended(n) }),
  ])
  fc.assert(
    fc.property(fc.subarray(history), (some) => {
      const seen = [view({}), ...some, view({ lastTurn: ended(4) })]
      const events = seen.slice(1).flatMap((now, index) => eventsBetween(seen[index], now))
      const turns = [...new Set(events.map(({ turn }) => turn))]
      expect(turns.at(-1)).toBe('turn-4')
      expect(events.map(({ type, turn }) => [type, turn])).toEqual(
        turns.flatMap((turn) => ['turnStarted', 'turnEnded'].map((type) => [type, turn])),
      )
    }),
  )
})

test.each([
  ['runnerOffline', true, view({ turn: 'a' }), view({ turn: 'a' }, false)],
  ['runnerOffline', false, view({}), view({}, false)],
  ['turnEnded', false, view({ turn: 'a' }), view({ lastTurn: { id: 'a', reason: 'cancelled' } })],
  ['goalAchieved', true, view({ goal: { id: 'g' } }), view({ goal: { id: 'g', result: '' } })],
])('%s needs attention: %s', (type, urgent, before, after) => {
  const events = eventsBetween(before, after)
  expect(events.map((event) => [event.type, needsAttention(event)])).toEqual([[type, urgent]])
})
