import { spawn } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { expect, onTestFinished, test } from 'vitest'
import { type Step, script } from '../../support/scripted-agent.ts'
import { Bench, isRunning } from './bench.ts'

const FAMILY: Step[] = [
  { pid: 'agent' },
  { spawn: 'in-group', bareEnv: true },
  { spawn: 'escaped', detached: true, ignoreTerm: true },
]

async function pidsOf(bench: Bench, ...others: string[]) {
  const files = ['agent', 'in-group', 'escaped', ...others]
  const pids = await Promise.all(files.map((file) => bench.pidIn(file)))
  expect(pids.filter(isRunning)).toEqual(pids)
  return pids
}

test('stopping an agent ends all that it started, and nothing of another agent', async () => {
  const [bench, other] = await Promise.all([new Bench().start(), new Bench().start()])
  await bench.prompt([...FAMILY, { spawn: 'unmarked', detached: true, bareEnv: true }])
  const pids = await pidsOf(bench, 'unmarked')
  await bench.session.stop()
  expect(pids.filter(isRunning)).toEqual([])
  expect(bench.log).toEqual([])
  expect(await other.prompt('still there?')).toEqual({ reason: 'done' })
})

test('an agent that is killed between turns is reported, and leaves nothing', async () => {
  const bench = await new Bench().start()
  await bench.prompt(FAMILY)
  const pids = await pidsOf(bench)
  process.kill(pids[0], 'SIGKILL')
  await expect.poll(() => bench.session.alive).toBe(false)
  expect(bench.log[0]).toMatch(/^exited scripted was ended by SIGKILL/)
  expect(pids.filter(isRunning)).toEqual([])
})

test('nothing guarded outlives a runner that gets kill -9', async () => {
  // Two folders down, from where the built watchdog is found.
  const outfile = fileURLToPath(
    new URL('../../../node_modules/.tmp/doomed-runner.mjs', import.meta.url),
  )
  const entryPoints = [fileURLToPath(new URL('./doomed-runner.ts', import.meta.url))]
  await build({ entryPoints, outfile, bundle: true, format: 'esm', packages: 'external' })

  const bench = new Bench()
  const prompt = script([...FAMILY, { waitFor: 'never' }])
  const runner = spawn(process.execPath, [outfile, bench.root, bench.dir, prompt], {
    stdio: 'inherit',
  })
  onTestFinished(() => void runner.kill())
  const bystander = await bench.pidIn('bystander')
  onTestFinished(() => void process.kill(bystander))
  const pids = await pidsOf(bench, 'guarded')

  runner.kill('SIGKILL')
  await expect.poll(() => pids.filter(isRunning)).toEqual([])
  expect(isRunning(bystander)).toBe(true)
})
