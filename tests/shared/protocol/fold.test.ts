import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Transcript } from '../../../shared/transcript/fold.ts'

const at = 0
const tool = (item, status) => ({
  kind: 'tool',
  item,
  at,
  title: 't',
  category: 'x',
  status,
  content: [],
})
const turnEnd = (item, reason = 'done') => ({ kind: 'turnEnd', item, at, turn: 't', reason })
const segment = (item, offset, text, end?) => ({ kind: 'agent', item, at, offset, text, end })

function split(item, text, cuts: number[], ends: boolean) {
  const offsets = [...new Set([0, ...cuts.map((cut) => cut % text.length)])].sort((a, b) => a - b)
  return offsets.map((offset, index) => {
    const next = offsets[index + 1]
    return segment(
      item,
      offset,
      text.slice(offset, next),
      (ends && next === undefined) || undefined,
    )
  })
}

const cuts = fc.array(fc.nat(), { maxLength: 6 })
const step = fc.oneof(
  fc.record({ text: fc.string({ unit: 'grapheme', minLength: 1 }), saved: cuts, live: cuts }),
  fc.record({ statuses: fc.constantFrom(['pending'], ['pending', 'running', 'completed']) }),
)

test('any split, repeat and order of rows and deltas folds to the same transcript', () => {
  fc.assert(
    fc.property(fc.array(step, { maxLength: 8 }), fc.gen(), (steps, gen) => {
      const expected = steps.map((one, item) =>
        'text' in one
          ? { kind: 'agent', item, at, text: one.text, open: false, partial: false }
          : tool(item, one.statuses.length > 1 ? 'completed' : 'cancelled'),
      )
      const entries = steps.flatMap((one, item) =>
        'text' in one
          ? split(item, one.text, one.saved, true)
          : one.statuses.map((s) => tool(item, s)),
      )
      const rows = [[]]
      for (const entry of [...entries, turnEnd(steps.length)]) {
        if (gen(fc.boolean)) rows.push([])
        rows.at(-1).push(entry)
      }
      const deltas = steps.flatMap((one, item) =>
        'text' in one ? split(item, one.text, one.live, false) : [],
      )
      const saves = rows.map((row, index) => (fold) => fold.applyRow(index + 1, row))
      const extras = [...saves, ...deltas.map((delta) => (fold) => fold.applyLive(delta))]
      const all = [...saves, ...gen(fc.subarray, extras)]
      const fold = new Transcript()
      for (const apply of gen(fc.shuffledSubarray, all, { minLength: all.length })) {
        apply(fold)
        if (!gen(fc.boolean)) continue
        const places = fold.items.map(({ item }) => item)
        expect(places).toEqual(places.toSorted((a, b) => a - b))
      }
      expect(fold.items).toEqual([...expected, turnEnd(steps.length)])
    }),
    { numRuns: 500 },
  )
})

test('text that was streamed and lost in a crash goes when the turn reads interrupted', () => {
  const fold = new Transcript()
  fold.applyRow(1, [segment(1, 0, 'saved')])
  fold.applyLive(segment(1, 5, ' and lost'))
  fold.applyLive(segment(2, 0, 'all lost'))
  expect(fold.items.map((item) => item.text)).toEqual(['saved and lost', 'all lost'])
  fold.applyRow(2, [turnEnd(3, 'interrupted')])
  expect(fold.items).toMatchObject([{ text: 'saved', open: false }, { reason: 'interrupted' }])
})

test('a turn that a copy of the home ends again shows its first end, in either order', () => {
  const rows = [
    [1, [turnEnd(3)]],
    [2, [turnEnd(9, 'interrupted')]],
  ]
  for (const order of [rows, rows.toReversed()]) {
    const fold = new Transcript()
    for (const [seq, entries] of [...order, ...order]) {
      fold.applyRow(seq, entries)
      expect(fold.items).toHaveLength(1)
    }
    expect(fold.items).toEqual([turnEnd(3)])
  }
})

test('a live tool call yields to its saved end, and to the log when the turn is interrupted', () => {
  const fold = new Transcript()
  fold.applyRow(1, [tool(1, 'completed'), tool(2, 'pending')])
  for (const item of [1, 2, 3]) fold.applyLive({ ...tool(item, 'running'), title: 'live' })
  expect(fold.items.map(({ status }) => status)).toEqual(['completed', 'running', 'running'])
  fold.applyRow(2, [turnEnd(4, 'interrupted')])
  expect(fold.items).toEqual([
    tool(1, 'completed'),
    tool(2, 'cancelled'),
    turnEnd(4, 'interrupted'),
  ])
})

test('a live end closes only a whole message, which a crash can still take back', () => {
  const fold = new Transcript()
  fold.applyRow(1, [segment(1, 0, 'ab'), segment(2, 0, 'ab')])
  fold.applyLive({ ...segment(1, 2, 'cd'), end: true })
  fold.applyLive({ ...segment(2, 4, 'ef'), end: true })
  expect(fold.items).toMatchObject([
    { text: 'abcd', open: false },
    { text: 'ab', open: true },
  ])
  fold.applyRow(2, [turnEnd(3, 'interrupted')])
  expect(fold.items[0].text).toBe('ab')
})

test('a reader that joins mid-message never shows text across a gap', () => {
  const fold = new Transcript()
  fold.applyRow(1, [segment(1, 0, 'ab')])
  fold.applyLive(segment(1, 4, 'ef'))
  expect(fold.items[0].text).toBe('ab')
  fold.applyRow(2, [segment(1, 2, 'cd')])
  expect(fold.items[0].text).toBe('abcdef')
})

test('a list of items, once handed out, does not change', () => {
  const fold = new Transcript()
  fold.applyRow(1, [tool(1, 'pending')])
  const before = fold.items
  fold.applyRow(2, [tool(1, 'completed'), tool(2, 'pending')])
  expect(before).toEqual([tool(1, 'pending')])
})
