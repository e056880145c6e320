import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest'
import { hasScript, inTerminal } from '../../runner/cli/support.ts'
import { type Pharo, startPharo } from '../../support/pharo/index.ts'
import { type Stack, startStack } from '../../support/stack.ts'

let pharo: Pharo
let stack: Stack
beforeAll(async () => {
  pharo = await startPharo()
  stack = await startStack({ pharo, runner: false })
})
beforeEach(async () => {
  Object.assign(pharo, { evalFails: false, testOutcome() {} })
  await pharo.restart()
})
afterAll(() => Promise.all([stack?.stop(), pharo?.stop()]))

async function doctor(...flags: string[]) {
  const { code, json } = await stack.cli('doctor', '--json', ...flags)
  return { code, ...Object.fromEntries(json.map((f) => [f.check, `${f.status}: ${f.detail}`])) }
}

test('doctor runs the SUnit tests and a round trip, tidies up, and only warns of exposure', async () => {
  expect(await doctor()).toMatchObject({
    code: 0,
    image: expect.stringContaining(pharo.path),
    package: expect.stringMatching(/^ok: .*its \d+ tests pass/),
    'round trip': expect.stringMatching(/^ok/),
    tools: expect.stringMatching(/^ok/),
    screenshot: expect.stringMatching(/^ok/),
    exposure: expect.stringMatching(/^warning: .*every interface.*--bind-loopback/),
  })
  expect(pharo.packages.filter((name) => name.startsWith('PharoRelay'))).toEqual([
    'PharoRelay-Browser',
    'PharoRelay-Core',
  ])
  expect(pharo.listensEverywhere).toBe(true)
})

test('doctor names a test that fails, and binds to loopback by its flag', async () => {
  pharo.testOutcome = (name) =>
    name.endsWith('testOutputIsCut') ? { kind: 'failure', message: 'Too long' } : undefined
  expect(await doctor('--bind-loopback')).toMatchObject({
    code: 1,
    package: expect.stringMatching(/^failed: .*testOutputIsCut \(Too long\)/),
    exposure: expect.stringMatching(/^ok: .*until Pharo is next launched/),
  })
  expect(pharo.listensEverywhere).toBe(false)
  expect((await doctor()).exposure).toMatch(/^ok: In this launch/)
})

test('doctor makes its round trip with /eval failing', async () => {
  pharo.evalFails = true
  expect(await doctor()).toMatchObject({
    code: 0,
    package: expect.stringMatching(/^warning/),
    'round trip': expect.stringMatching(/^ok/),
    exposure: expect.stringMatching(/^warning/),
  })
})

test('a runner with no terminal warns, and leaves the server alone', async () => {
  await stack.runner.start()
  await expect.poll(() => stack.runner.process.stderr).toContain('--bind-loopback')
  expect(await stack.runner.stop()).toBe(0)
  expect(pharo.listensEverywhere).toBe(true)
})

test.runIf(hasScript)('on a terminal it asks, and binds on a yes', async () => {
  const runner = stack.spawn(['runner', '--root', stack.root], {}, inTerminal)
  await runner.printed('[y/N]')
  runner.child.stdin.write('y\r')
  await runner.printed('loopback alone')
  expect(pharo.listensEverywhere).toBe(false)
  runner.child.stdin.write('\u0003')
  expect((await runner.result()).code).toBe(0)
})
