import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../support/browser.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { type Stack, startStack } from '../support/stack.ts'
import { App } from './app.ts'

let stack: Stack
let browser: Awaited<ReturnType<typeof launchShell>>
let app: App

beforeAll(async () => {
  ;[stack, browser] = await Promise.all([startStack({ codingAgents: [scripted] }), launchShell()])
  app = await App.paired(browser, stack, 'Laptop')
})
afterEach(() => expect(app.errors.splice(0)).toEqual([]))
afterAll(() => Promise.all([browser?.close(), stack?.stop()]))

test('it follows the end only from the end, and pages back in a bounded DOM', async () => {
  await app.createTopic('Long topic')
  const gate = join(stack.dir, 'gate')
  for (let turn = 0; turn < 4; turn++) {
    await app.send(
      script(
        Array.from({ length: 100 }, (_, n) => ({
          say: `<${turn}.${n}> ${'word '.repeat(40)}`,
          messageId: `${turn}.${n}`,
        })),
      ),
    )
    await app.said(`<${turn}.99>`)
  }
  await app.send(
    script([{ say: 'waiting' }, { waitFor: gate }, { say: 'late news', messageId: 'late' }]),
  )
  await app.page.reload()
  await app.said('waiting')
  const scroller = app.page.locator('.transcript-scroller')
  const below = () =>
    scroller.evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight)
  await expect.poll(below).toBeLessThan(3)

  await scroller.evaluate((box) => box.scrollBy(0, -300))
  await app.button('Jump to latest').waitFor()
  const reading = app.page.locator('[data-kind="agent"]', { hasText: '<3.95>' })
  const before = await reading.boundingBox()
  await writeFile(gate, '')
  await app.status('Ready')
  expect((await reading.boundingBox())?.y).toBeCloseTo(before?.y ?? 0, -1)

  await expect
    .poll(async () => {
      await scroller.evaluate((box) => box.scrollTo(0, 0))
      return app.page.locator('[data-kind="agent"]', { hasText: '<0.0>' }).count()
    })
    .toBe(1)
  expect(await app.page.locator('[data-item]').count()).toBeLessThan(60)
  await app.button('Jump to latest').click()
  await app.said('late news')
  await expect.poll(below).toBeLessThan(3)
})

test('a long reply is drawn only near the view, and holds still as the rest is drawn', async () => {
  await app.createTopic('Long reply')
  const parts = Array.from({ length: 600 }, (_, n) => `**Part ${n}** ${'`a` word '.repeat(n % 20)}`)
  await writeFile(join(stack.dir, 'reply.json'), JSON.stringify([{ say: parts.join('\n\n') }]))
  await app.send(script([{ play: join(stack.dir, 'reply.json') }]))
  const part = (n: number) =>
    app.transcript.locator('strong').getByText(`Part ${n}`, { exact: true })
  await part(599).waitFor()
  await app.status('Ready')
  await part(599).selectText()

  const scroller = app.page.locator('.transcript-scroller')
  await scroller.dispatchEvent('wheel')
  for (let n = 590; n > 500; n -= 10) {
    const placed = await part(n).evaluate((element) => {
      element.scrollIntoView()
      return element.getBoundingClientRect().y
    })
    await part(n - 10).waitFor()
    await expect.poll(async () => (await part(n).boundingBox())?.y).toBeCloseTo(placed, -1)
  }
  expect(await app.transcript.locator('*').count()).toBeLessThan(1500)
  expect(await app.transcript.textContent()).toContain('Part 0')
  expect(await app.page.evaluate(() => String(getSelection()))).toBe('Part 599')
})

test('long code is coloured only near the view, and is selected whole', async () => {
  await app.createTopic('Long code')
  const lines = Array.from({ length: 2000 }, (_, n) => (n % 7 ? `\t^ Class${n} new` : ''))
  const source = `Class0\n${lines.join('\n')}`
  const stream = `\`\`\`st\n${source}\n\`\`\``.match(/.{1,700}/gs)
  await writeFile(join(stack.dir, 'code.json'), JSON.stringify([{ stream, everyMs: 10 }]))
  await app.send(script([{ play: join(stack.dir, 'code.json') }]))
  const coloured = (name: string) =>
    app.transcript.locator('[data-syntax="class"]').getByText(name, { exact: true })
  await coloured('Class1999').waitFor()
  await app.status('Ready')
  await expect.poll(() => app.transcript.locator('*').count()).toBeLessThan(1000)

  const code = app.transcript.locator('pre')
  const height = async () => (await code.boundingBox())?.height
  const whole = await code.evaluate((element, count) => {
    const { lineHeight } = getComputedStyle(element.firstElementChild.firstElementChild)
    return (
      count * Number.parseFloat(lineHeight) +
      2 * Number.parseFloat(getComputedStyle(element).paddingTop)
    )
  }, lines.length + 1)
  // Layout rounds each line to a 64th of a pixel.
  await expect.poll(height).toBeCloseTo(whole, -2)
  await app.page.locator('.transcript-scroller').dispatchEvent('wheel')
  await code.evaluate((element) => element.scrollIntoView())
  await coloured('Class0').waitFor()
  expect(await height()).toBeCloseTo(whole, -2)
  await code.selectText()
  expect(await app.page.evaluate(() => String(getSelection()))).toBe(source)
})
