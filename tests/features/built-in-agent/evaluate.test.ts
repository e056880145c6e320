import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { build } from 'esbuild'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { evaluateTool } from '../../../runner/features/built-in-agent/evaluate/index.ts'
import { Home } from '../../../runner/home/home.ts'
import { Interop } from '../../../runner/image/interop.ts'
import { keptObjects } from '../../../runner/image/objects.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { startPharo } from '../../support/pharo/index.ts'
import { hangingIn } from '../../support/pharo/scripts.ts'

const never = new AbortController().signal

async function setUp() {
  const pharo = await startPharo()
  onTestFinished(() => pharo.stop())
  const home = await Home.create(join(pharo.dir, 'home'))
  const tool = evaluateTool({ url: pharo.url, home })
  const run = (source: string, context = {}) =>
    tool
      .prepare({ source })
      .run({ signal: never, timeoutSeconds: 10, outputLimit: 20_000, ...context })
  const keep = async (source: string) => ({
    handle: (await run(source)).details.handle as string,
    path: [],
  })
  return { pharo, home, tool, run, keep, objects: keptObjects(new Interop(pharo.url, systemClock)) }
}

test('a value comes with its class, and a fault as an error that keeps nothing', async () => {
  const { run, pharo } = await setUp()
  expect(await run('6 factorial')).toEqual({
    output: 'SmallInteger: 720',
    isError: false,
    isTruncated: false,
    details: { handle: expect.any(String), requests: [] },
  })
  const failed = { isError: true, isTruncated: false, details: { requests: [] } }
  expect(await run('1/0')).toEqual({ ...failed, output: 'ZeroDivide' })
  expect(await run('self halt')).toEqual({ ...failed, output: 'Halt' })
  expect(await run('[ ] repeat', { timeoutSeconds: 0.05 })).toEqual({
    ...failed,
    output: expect.stringContaining('time limit of 0.05 s'),
  })
  expect(pharo.debuggers).toEqual([])
})

test('only one argument is taken: source, with code in it', async () => {
  const { tool } = await setUp()
  for (const input of [null, '1', {}, { source: 1 }, { source: ' \n' }, { source: '1', also: 2 }]) {
    expect(() => tool.prepare(input)).toThrow('exactly one argument, "source"')
  }
  expect(tool.prepare({ source: '3 +\n4' })).toMatchObject({
    title: 'Evaluate 3 + 4',
    source: '3 +\n4',
  })
})

test('output is whole where it fits, and else cut to the limit and marked', async () => {
  const { run, pharo } = await setUp()
  pharo.onEvaluate = (text) => ({ text, className: 'Foo' })
  const texts = fc.string({ minLength: 1, unit: fc.constantFrom(...`a'"]😀`) })
  const property = fc.asyncProperty(
    texts,
    fc.integer({ min: 1, max: 20 }),
    async (text, outputLimit) => {
      const { output, isTruncated } = await run(text, { outputLimit })
      const whole = `Foo: ${text}`
      expect(isTruncated).toBe(whole.length > outputLimit)
      expect(output.length).toBeLessThanOrEqual(outputLimit)
      expect(output).toBe(isTruncated ? `${whole.slice(0, output.length - 1)}…` : whole)
      expect(output.isWellFormed()).toBe(true)
    },
  )
  await fc.assert(property, { numRuns: 40 })
})

test('a cancel stops an evaluation in the image, and starts no other', async () => {
  const { run, pharo } = await setUp()
  const cancel = new AbortController()
  const running = run('[ ] repeat', { signal: cancel.signal, timeoutSeconds: 3600 })
  await vi.waitFor(() => expect(hangingIn(pharo).size).toBe(1), 5000)
  cancel.abort()
  expect(await running).toMatchObject({
    output: expect.stringMatching(/^Stopped before/),
    isError: true,
  })
  await expect(run('3 + 4', { signal: cancel.signal })).rejects.toThrow('aborted')
  expect(pharo.objects.kept.size).toBe(0)
})

test('a cancel does not wait for a frozen image to be reached', async () => {
  const { run, pharo } = await setUp()
  const cancel = new AbortController()
  pharo.freeze()
  const running = run('3 + 4', { signal: cancel.signal })
  cancel.abort()
  await expect(running).rejects.toThrow('aborted')
})

test('with no image to answer, the error gives the remedy', async () => {
  const { run, pharo, home } = await setUp()
  pharo.evalFails = true
  await expect(run('3 + 4')).rejects.toThrow('The image cannot evaluate code')
  await pharo.quit()
  await expect(run('3 + 4')).rejects.toThrow(`No image answers at ${pharo.url}. Start Pharo`)
  const action = evaluateTool({ url: undefined, home }).prepare({ source: '1' })
  await expect(action.run({ signal: never, timeoutSeconds: 1, outputLimit: 9 })).rejects.toThrow(
    '--pharo is none',
  )
})

test('where the package will not load, code still runs, and loading is tried once', async () => {
  const { run, pharo } = await setUp()
  pharo.packageFails = true
  const { output, details } = await run('6 factorial')
  expect([output, details]).toEqual(['SmallInteger: 720', { requests: [] }])
  expect((await run('pharo browse: Object')).output).toContain('`pharo` is not available')
  expect(pharo.calls.filter(({ route }) => route.includes('import'))).toHaveLength(1)
})

test('requests to browse and inspect are recorded, and open nothing', async () => {
  const { run, pharo, objects } = await setUp()
  expect((await run('pharo browse: Point >> #x')).details.requests).toEqual([
    { kind: 'browse', ref: { className: 'Point', classSide: false, selector: 'x' } },
  ])
  const [request] = (await run('pharo inspect: 3 @ 4')).details.requests
  expect(request).toMatchObject({ kind: 'inspect', className: 'Point', text: 'a Point' })
  expect(await objects.print({ handle: request.handle, path: [] })).toBe('(3@4)')
  expect(pharo.windows).toEqual([])
})

test('an object that is gone says why', async () => {
  const { keep, pharo, objects } = await setUp()
  const [first, second] = [await keep('3 @ 4'), await keep('5 @ 6')]
  await expect(objects.slots({ ...first, path: [2] }, 0)).rejects.toThrow('no longer has that slot')
  for (let each = 0; each < 99; each++) pharo.objects.keep(`other ${each}`, each)
  await expect(objects.slots(first, 0)).rejects.toThrow('keeps only the latest results')
  expect(await objects.print(second)).toBe('(5@6)')
  pharo.removePackage('PharoRelay-Core')
  await expect(objects.print(second)).rejects.toThrow('package, which keeps results, is not loaded')
  await pharo.restart()
  await expect(objects.openInspector(second)).rejects.toThrow('The image has restarted')
  expect(await objects.print(await keep('7 @ 8'))).toBe('(7@8)')
})

test('runs hold an image one at a time, whatever they call it', async () => {
  const { pharo, home, tool } = await setUp()
  const alias = evaluateTool({ url: pharo.url.replace('127.0.0.1', 'localhost'), home })
  const inside: number[] = []
  let holders = 0
  await Promise.all(
    [tool, alias, tool, alias].map(async (each) => {
      const release = await each.hold(never, () => {})
      inside.push(++holders)
      await tool
        .prepare({ source: '3 + 4' })
        .run({ signal: never, timeoutSeconds: 9, outputLimit: 99 })
      holders--
      await release()
    }),
  )
  expect(inside).toEqual([1, 1, 1, 1])
})

test('a run waits for another process, until it is cancelled or that process is killed', async () => {
  const { pharo, home, tool } = await setUp()
  const outfile = join(pharo.dir, 'holder.mjs')
  const contents = `
    import { holdImage } from './runner/features/built-in-agent/evaluate/hold.ts'
    import { Home } from './runner/home/home.ts'
    await holdImage(await Home.open(process.argv[2]), process.argv[3], new AbortController())
    console.log('held')
    process.stdin.resume()`
  await build({
    stdin: { contents, resolveDir: '.' },
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
  })
  const holder = spawn(process.execPath, [outfile, home.dir, pharo.url])
  onTestFinished(() => void holder.kill('SIGKILL'))
  await once(holder.stdout, 'data')

  const cancel = new AbortController()
  await expect(tool.hold(cancel.signal, () => cancel.abort())).rejects.toThrow('aborted')

  const onWait = vi.fn(() => holder.kill('SIGKILL'))
  const other = await startPharo()
  onTestFinished(() => other.stop())
  await (await evaluateTool({ url: other.url, home }).hold(never, onWait))()
  expect(onWait).not.toHaveBeenCalled()

  await (await tool.hold(never, onWait))()
  expect(onWait).toHaveBeenCalledOnce()
})
