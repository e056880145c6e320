// Gemini CLI, on a scripted model, debugs through our MCP tools. The first run downloads it.
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { optionFor } from '../../../shared/transcript/answers.ts'
import { startImage } from '../../support/pharo/driver.ts'
import { prepareRealAgent } from '../../support/real-agents/index.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic } from '../../support/topics.ts'
import { classText, packageText } from '../sync/support.ts'

const BROKEN = '| count |\n\tcount := self prices size - 3.\n\t^ self prices sum / count'
const MENDED = BROKEN.replace(' - 3', '')
const cart = (average: string) =>
  classText('Cart', { average, prices: '^ #( 2 4 6 )' }, 'Object', 'Shop')
const FILES = {
  'package.st': packageText('Shop'),
  'Cart.class.st': cart(BROKEN),
  'CartTest.class.st': classText(
    'CartTest',
    { testAverage: 'self assert: Cart new average equals: 4' },
    'TestCase',
    'Shop',
  ),
}

test('a real agent finds a fault in the debugger, mends it there, and exports that change', async () => {
  const [agent, pharo] = await Promise.all([prepareRealAgent('gemini'), startImage()])
  const stack = await startStack({ env: agent.env, pharo })
  onTestFinished(async () => {
    await stack.stop()
    await Promise.all([pharo.stop(), agent.stop()])
  })
  const client = await stack.client()
  await client.until(() => client.runners.value[0]?.image?.state === 'running')
  const { topic, dir } = await newTopic(client, 'Average', { agent: 'gemini', packages: ['Shop'] })
  const folder = join(dir, 'src/Shop')
  await mkdir(folder, { recursive: true })
  for (const [name, text] of Object.entries(FILES)) await writeFile(join(folder, name), text)
  await topic.control('sync', { direction: 'import' })

  /** One turn, in which the model makes these calls. Returns what it was told of each. */
  async function turn(...calls: [tool: string, input: Record<string, unknown>][]) {
    const { model, tools } = agent
    const before = model.requests.length
    model.reply(...calls.map((call) => ({ tool: tools.mcp('pharo', ...call) })), { text: 'Done.' })
    const answered = new Set()
    const stopAllowing = topic.head.subscribe(({ approvals = [] }) => {
      for (const approval of approvals.filter(({ id }) => !answered.has(id))) {
        answered.add(approval.id)
        topic.answer(approval.id, optionFor(approval, 'allow').id)
      }
    })
    const end = await topic.turnEnd(topic.prompt('Go on').id).finally(stopAllowing)
    expect(end).toMatchObject({ reason: 'done' })
    return model.requests
      .slice(before + 1)
      .map((body) => JSON.stringify(JSON.parse(body).contents.at(-1)))
  }
  const watched = () => topic.head.value.debuggers?.at(-1)

  const [failure] = await turn([
    'pharo_debug',
    { action: 'test', className: 'CartTest', selector: 'testAverage' },
  ])
  expect(failure).toContain('ZeroDivide')
  const [, id] = /in debugger (\w+)/.exec(failure)
  await expect.poll(watched).toMatchObject({ id, state: 'suspended' })

  const frame = Number(/(\d+)\W+Cart>>#?average/.exec(failure.replaceAll('\\n', '\n'))[1])
  const [shown, count, restarted, resumed] = await turn(
    ['pharo_debug_show', { id, frame }],
    ['pharo_debug', { action: 'eval', id, frame, code: 'count + 7000 + 331' }],
    ['pharo_debug', { action: 'mend', id, frame, code: `average\n\t${MENDED}` }],
    ['pharo_debug', { action: 'resume', id }],
    ['pharo_export_package', { packageName: 'Shop' }],
  )
  expect(shown).toContain('sum «/ count»')
  expect(count).toContain('7331')
  expect(restarted).toContain('self «prices»')
  expect(resumed).toContain('The test passed.')
  await expect.poll(watched).toMatchObject({ id, state: 'finished', failed: false })
  for (const [name, text] of Object.entries({ ...FILES, 'Cart.class.st': cart(MENDED) })) {
    expect(await readFile(join(folder, name), 'utf8')).toBe(text)
  }
})
