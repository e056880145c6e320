import { expect, test } from 'vitest'
import { inHookOrder, startFeatures } from '../../runner/core/feature.ts'
import { loadFeatures } from '../../runner/features/index.ts'

const namesOf = (features) => features.map(({ name }) => name)
const feature = (name, rest = {}) => ({ name, start: () => ({}), ...rest })

test("the features' hooks keep their order", async () => {
  const known = `awake logging settings session inspector template worktrees review mentions
    attachments browse results screenshots goals undo sync mcp lifecycle fork search
    orchestration first-message`.split(/\s+/)
  const order = namesOf(inHookOrder(await loadFeatures()))
  // A new feature need not be added here.
  expect(order.filter((name) => known.includes(name))).toEqual(known)
})

test.each([
  ['template', 'review'],
  ['mentions', 'attachments'],
  ['goals', 'undo'],
  ['undo', 'sync'],
  ['goals', 'orchestration'],
  ['goals', 'first-message'],
])('%s runs before %s, even with the list reversed', async (first, second) => {
  const order = namesOf(inHookOrder((await loadFeatures()).reverse()))
  expect(order.filter((name) => name === first || name === second)).toEqual([first, second])
})

test('a feature starts once, before those that need it, whatever the order of their hooks', () => {
  const starts = []
  const needed = feature('needed', { start: () => ({ api: starts.push('needed') }) })
  const user = feature('user', { needs: { needed }, start: (_, needs) => ({ got: needs.needed }) })
  expect(startFeatures([user, needed], {})).toEqual([{ got: 1 }, { api: 1 }])
  expect(starts).toEqual(['needed'])
})

test('an order or a need that cannot be met is refused by name', () => {
  const [a, b] = [feature('a', { after: ['b'] }), feature('b', { after: ['a'] })]
  expect(() => inHookOrder([a, b, feature('c')])).toThrow('in a circle: a, b.')
  expect(() => inHookOrder([a])).toThrow('not listed')
  expect(() => startFeatures([feature('c', { needs: { a } })], {})).toThrow('c needs a')
})
