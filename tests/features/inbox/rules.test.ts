import { expect, test } from 'vitest'
import { QuietSweep } from '../../../runner/features/inbox/archive.ts'
import { arrangeTopics } from '../../../shared/client/workspace/arrange.ts'
import { failureOf, isUnread } from '../../../shared/client/workspace/attention.ts'
import { groupByProject, headingOf } from '../../../shared/features/inbox/projects.ts'
import { FakeClock } from '../../support/fake-clock.ts'

const HOUR_MS = 3_600_000
const card = (fields = {}) => ({ title: '', status: 'endTurn', approvals: [], ...fields })
const ended = (reason, fields = {}) => card({ lastTurn: { reason, item: 5 }, readTo: 5, ...fields })

test.each([
  [ended('done'), undefined],
  [ended('cancelled'), undefined],
  [ended('failed'), 'failed'],
  [ended('interrupted'), 'interrupted'],
  [ended('refused'), 'refused'],
  [ended('limit'), 'limit'],
  [ended('done', { goal: { gaveUp: 'limit' } }), 'gaveUp'],
  [ended('cancelled', { goal: { gaveUp: 'cancelled' } }), undefined],
  [ended('failed', { status: 'working' }), undefined],
  [ended('failed', { status: 'initial' }), undefined],
])('the failure of %j is %s', (topic, failure) => {
  expect(failureOf(topic)).toBe(failure)
})

test('a topic of 0.1.0, whose last turn has no item, is not unread', () => {
  expect(isUnread(card({ lastTurn: { reason: 'done' } }))).toBe(false)
})

test('urgency outranks age', () => {
  const topics = [
    card({ conflicts: 1, archived: true }),
    ended('failed'),
    card({ pinned: true }),
    card(),
    ended('failed', { archived: true }),
  ].map((topic, updatedAt) => ({ ...topic, updatedAt }))
  expect(arrangeTopics(topics.toReversed(), {})).toEqual(topics)
})

test('worktrees join their project, and namesakes are told apart', () => {
  const groups = groupByProject([
    card({ dir: '/a/shop' }),
    card({ dir: '/root/Tour-0123abcd' }),
    card({ dir: '/root/Tax-0123abcd', worktree: { repository: '/a/shop' } }),
    card({ dir: '/b/shop' }),
    card({ dir: 'C:\\code\\bank' }),
  ])
  expect(groups.map((group) => [headingOf(group, groups), group.topics.length])).toEqual([
    ['/a/shop', 2],
    ['No project', 1],
    ['/b/shop', 1],
    ['bank', 1],
  ])
})

function sweeping(archiveAfterDays, cards) {
  const clock = new FakeClock()
  const sweep = new QuietSweep({ settings: async () => ({ archiveAfterDays }) })
  const recorders = Object.entries(cards).map(([name, each]) => {
    const local = {}
    const recorder = {
      name,
      head: { card: { activeAt: clock.now(), ...each } },
      setHead: (head) => Object.assign(recorder, { head }),
      local: (key) => local[key],
      setLocal: (key, value) => Object.assign(local, { [key]: value }),
    }
    sweep.watch({ recorder, clock })
    return recorder
  })
  return async function archivedAfter(hours) {
    await clock.advance(hours * HOUR_MS)
    return recorders.filter(({ head }) => head.card.archived).map(({ name }) => name)
  }
}

test('a quiet time archives only what has been seen and is not kept', async () => {
  const archivedAfter = sweeping(1, {
    read: ended('done'),
    old: card({ activeAt: undefined }),
    unread: ended('done', { readTo: 4 }),
    failed: ended('failed'),
    pinned: card({ pinned: true }),
    working: card({ status: 'working' }),
    asking: card({ approvals: [{}] }),
    goal: card({ goal: {} }),
  })
  expect(await archivedAfter(23)).toEqual([])
  expect(await archivedAfter(2)).toEqual(['read', 'old'])
})

test('a quiet time of 0 archives nothing', async () => {
  expect(await sweeping(0, { read: ended('done') })(25)).toEqual([])
})
