import { expect, test } from 'vitest'
import { useStack } from '../undo/support.ts'

const world = useStack()

const SUM =
  '| total |\n\ttotal := 0.\n\t1 to: 4 do: [ :each |\n\t\ttotal := total + each ].\n\t^ total'

async function open() {
  const shop = await world.shop()
  shop.edit({ a: SUM })
  await shop.sync('import')
  const tools = await shop.tools()
  const debug = (input) => tools.answer('pharo_debug', input)
  const breakAt = (input) =>
    debug({ action: 'break', className: shop.name, selector: 'a', ...input })
  async function stop(code: string) {
    const text = await tools.refusal('pharo_eval', { code })
    return { text, id: /in debugger (\w+)/.exec(text)[1] }
  }
  return { shop, tools, debug, breakAt, stop }
}

test('an agent stops where a condition holds, looks, steps and goes on', async () => {
  const { shop, tools, debug, breakAt, stop } = await open()
  const listed = await breakAt({ line: 5, code: 'each = 3' })
  expect(listed).toContain(`${shop.name}>>a, line 5, if each = 3`)
  expect(await tools.answer('pharo_debug_show')).toContain(listed)

  const { id, text } = await stop(`${shop.name} new a`)
  expect(text).toContain('Breakpoint, since each = 3')
  expect(await tools.answer('pharo_debug_show', { id })).toContain('«total := total + each»')
  expect(await debug({ action: 'eval', id, code: 'total' })).toBe('3')
  for (const _ of [1, 2]) await debug({ action: 'over', id })
  expect(await debug({ action: 'eval', id, code: 'total' })).toBe('6')
  expect(await debug({ action: 'resume', id })).toContain('10')

  expect(await debug({ action: 'unbreak', id: listed.split(' ')[0] })).toBe('No breakpoints.')
  expect(await tools.answer('pharo_eval', { code: `${shop.name} new a` })).toBe('10')
  expect(await shop.status()).toEqual([])
})

test('resuming stops at the next hit, and stepping never enters the breakpoint', async () => {
  const { shop, debug, breakAt, stop } = await open()
  await breakAt({ line: 5, code: 'each even' })
  const { id } = await stop(`${shop.name} new a`)
  await debug({ action: 'resume', id })
  expect(await debug({ action: 'eval', id, code: 'each' })).toBe('4')
  await debug({ action: 'restart', id })
  for (let steps = 0; steps < 14; steps++) {
    expect(await debug({ action: 'into', id })).toMatch(
      new RegExp(`^\\W*0\\W+${shop.name}>>#?a`, 'm'),
    )
  }
})

test("the user's own processes run past a breakpoint", async () => {
  const { shop, breakAt } = await open()
  await breakAt({})
  expect(await world.image.evaluate(`${shop.name} new a`)).toBe(10)
})
