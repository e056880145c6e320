// A topic's debuggers, from the command line, a device and MCP.
import { expect, test } from 'vitest'
import { tonel } from '../results/support.ts'
import { useStack } from '../undo/support.ts'

const world = useStack()
let count = 0

/** A topic whose one test divides by zero. */
async function shop() {
  const [home, cart] = [`Debug${++count}`, `DebugCart${count}`]
  const user = await world.open({ packages: [home] })
  const files = {
    'package.st': `Package { #name : '${home}' }\n`,
    ...tonel(home, cart, 'Object', { half: '^ 8 / 0', whole: '^ 8' }),
    ...tonel(home, `${cart}Test`, 'TestCase', {
      testHalf: `self assert: ${cart} new half equals: 4`,
    }),
  }
  for (const name in files) user.write(`src/${home}/${name}`, files[name])
  await user.sync('import')
  async function cli(words: string, ...rest: string[]) {
    const run = await world.stack.cli(...words.split(' '), user.info.id, ...rest, '--json')
    return {
      ...run,
      json: run.stdout
        .trim()
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    }
  }
  return {
    ...{ ...user, home, cart, cli },
    cartFile: () => user.read(`src/${home}/${cart}.class.st`),
    listed: () => (user.topic.head.value.debuggers ?? []).map(({ state }) => state),
    fail: async (source = '1 / 0') => (await user.topic.control('evaluate', { source })).debugger,
  }
}

test('the command line steers a failed evaluation to its result', async () => {
  const { cli, cart, listed } = await shop()
  const [{ debugger: id, stack }] = (await cli('eval', `${cart} new half + 1`)).json
  expect(stack[1]).toMatchObject({ class: cart, selector: 'half' })
  await expect.poll(listed).toEqual(['suspended'])
  expect((await cli('debug list')).json.flat()).toMatchObject([{ id, text: 'ZeroDivide' }])

  await cli('debug restart', id, '--frame', '1')
  const again = await cli('debug resume', id)
  expect([again.code, again.json[0]]).toMatchObject([1, { failed: true, debugger: id }])

  expect((await cli('debug eval', id, 'self whole', '--frame', '1')).json[0].text).toBe('8')
  await cli('debug return', id, '4', '--frame', '1')
  const done = await cli('debug resume', id)
  expect([done.code, done.json[0]]).toEqual([0, { text: '5', failed: false, stale: false }])
  expect((await cli('debug list')).json.flat()).toEqual([])
}, 60_000)

test('an agent mends a test while a device follows, and the pass is stale until it exports', async () => {
  const { tools, turn, home, cart, cartFile, listed, topic, info } = await shop()
  const mcp = await tools()
  const before = cartFile()
  await turn(async () => {
    const target = { className: `${cart}Test`, selector: 'testHalf' }
    const failed = await mcp.answer('pharo_debug', { action: 'test', ...target })
    const [, id] = /Suspended in debugger (\w+)\./.exec(failed)
    await expect.poll(listed).toEqual(['suspended'])
    expect(await mcp.answer('pharo_debug_show', { id, frame: 1 })).toContain('^ 8 «/ 0»')
    await mcp.answer('pharo_debug', { action: 'mend', id, frame: 1, code: 'half\n\t^ 8 / 2' })
    expect(await mcp.answer('pharo_debug', { action: 'resume', id })).toMatch(
      /Changed only in the image.*The test passed/s,
    )
    const seen = () => world.client.query(info.runner, 'debuggerState', { topic: topic.id, id })
    expect((await seen()).stale).toBe(true)
    await mcp.answer('pharo_export_package', { packageName: home })
    expect((await seen()).stale).toBe(true)
  })
  expect(cartFile()).toBe(before.replace('8 / 0', '8 / 2'))
}, 60_000)

test('one test that is run by itself stays suspended, until its class is run', async () => {
  const { cli, cart, listed } = await shop()
  const [{ failures }] = (await cli('test', `${cart}Test>>testHalf`)).json
  expect(failures).toMatchObject([{ kind: 'error', debugger: expect.any(String) }])
  await expect.poll(listed).toEqual(['suspended'])
  expect((await cli('test', `${cart}Test`)).json[0].failures[0].debugger).toBeUndefined()
  await expect.poll(listed).toEqual(['dropped'])
}, 60_000)

test("a topic cannot reach another's debugger", async () => {
  const id = await (await shop()).fail()
  const { topic } = await shop()
  await expect(topic.control('debugStep', { id, action: 'drop' })).rejects.toThrow('no debugger')
}, 60_000)

test('a debugger outlasts the runner, and is lost with its image', async () => {
  const { fail, listed, topic } = await shop()
  const id = await fail()
  await world.stack.runner.stop()
  await world.stack.runner.start()
  expect(await topic.control('debugStep', { id, action: 'over' })).toMatchObject({
    state: 'suspended',
  })
  await world.image.restart()
  await expect.poll(listed, { timeout: 30_000 }).toEqual(['lost'])
  await expect(topic.control('debugStep', { id, action: 'over' })).rejects.toThrow('restarted')
}, 90_000)
