import { expect, test } from 'vitest'
import { accountOf } from '../../web/transcript/account.ts'
import { durationOf } from '../../web/transcript/times.ts'

const end = (fields) => ({ kind: 'turnEnd', reason: 'done', ...fields })
const diffs = (...paths) => paths.map((path) => ({ type: 'diff', path }))
const changes = (fields) => ({ kind: 'changes', content: [], undone: false, ...fields })
const usd = (amount) => ({ amount, currency: 'USD' })
const account = (...items) => Object.fromEntries(accountOf(items))

test('an account adds up turns, and names each change once', () => {
  expect(
    account(
      { kind: 'tool', title: 'Ran CartTest: 3 passed', ranTests: true },
      changes({ content: diffs('Cart>>total', 'Cart'), files: diffs('README.md') }),
      end({ tookMs: 60_000, cost: usd(0.25) }),
      changes({ content: diffs('Cart>>total') }),
      changes({ content: diffs('Bin'), undone: true }),
      { kind: 'tool', title: 'Ran CartTest: stale, 3 passed', ranTests: true },
      { kind: 'tool', title: 'Ran everything: 99 passed' },
      end({ reason: 'failed', detail: 'Over quota', tookMs: 5000, cost: usd(0.5) }),
    ),
  ).toEqual({
    Turns: '2, in 1m 5s',
    Failures: 'The turn failed. Over quota',
    Definitions: '2 changed: Cart>>total, Cart',
    Files: '1 changed: README.md',
    'Last tests': 'Ran CartTest: stale, 3 passed',
    Cost: '0.75 USD',
  })
})

test('what is known only in part is given as a lower bound', () => {
  expect(
    account(
      changes({ content: diffs('Cart'), counts: { definitions: 300, files: 0 } }),
      end({ tookMs: 4000, reason: 'cancelled' }),
      changes({ cannotUndo: 'The disk is full.' }),
      { kind: 'system', level: 'error', text: 'The check could not run.' },
      end({ reason: 'interrupted' }),
    ),
  ).toEqual({
    Turns: '2, in at least 4s',
    Failures: '2. The last: The turn was interrupted.',
    Definitions: 'At least 300 changes',
    Changes: 'Some could not be recorded',
  })
})

test('a duration never shows sixty of a unit', () => {
  const shown = [400, 59_400, 59_600, 3_599_600].map(durationOf)
  expect(shown).toEqual(['under 1s', '59s', '1m 0s', '1h 0m'])
})
