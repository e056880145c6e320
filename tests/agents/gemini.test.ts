import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { prepareRealAgent } from '../support/real-agents/index.ts'
import { Bench, isRunning } from './bench.ts'

async function prepare() {
  const gemini = await prepareRealAgent('gemini')
  onTestFinished(gemini.stop)
  return gemini
}

test('Gemini CLI asks, writes, fails, cancels and stops', async () => {
  const { env, model, tools } = await prepare()
  const settingsFile = join(env.HOME, '.gemini/settings.json')
  const settings = JSON.parse(readFileSync(settingsFile, 'utf8'))
  // The preset must ask even where the user's own default is not to.
  settings.general.defaultApprovalMode = 'auto_edit'
  writeFileSync(settingsFile, JSON.stringify(settings))
  const bench = await new Bench([]).useEnv(env).start('Gemini CLI')

  model.reply({ tool: tools.write('a.txt', 'hello\n') }, { text: ['All ', 'done.'] })
  const writing = bench.prompt('Write it')
  const edit = await bench.question(0)
  expect(edit.call.output).toEqual([
    { type: 'diff', path: 'a.txt', text: '@@ -0,0 +1,1 @@\n+hello' },
  ])
  expect(existsSync(join(bench.dir, 'a.txt'))).toBe(false)
  edit.answer(edit.kinds.allow_once)
  expect(await writing).toEqual({ reason: 'done' })
  expect(readFileSync(join(bench.dir, 'a.txt'), 'utf8')).toBe('hello\n')
  expect(bench.calls.get(edit.call.id)?.status).toBe('completed')
  expect(bench.said).toBe('All done.')
  expect(model.requests[0]).toContain('Write it')

  model.reply({ tool: tools.shell('touch denied') }, { text: 'As you wish.' })
  const denying = bench.prompt('Touch it')
  const touch = await bench.question(1)
  touch.answer(touch.kinds.reject_once)
  expect(await denying).toEqual({ reason: 'done' })
  expect(existsSync(join(bench.dir, 'denied'))).toBe(false)

  model.reply({ status: 400, message: 'No such model' }, { status: 401, message: 'Bad key' })
  expect((await bench.prompt('One')).detail).toMatch(
    /^Gemini CLI reported an error: No such model\./,
  )
  expect((await bench.prompt('Two')).detail).toMatch(/not logged in \(Bad key\).*GEMINI_API_KEY/)

  model.reply({ text: 'Thinking it over', hang: true })
  const hanging = bench.prompt('Go on')
  await expect.poll(() => bench.said).toBe('Thinking it over')
  bench.cancel()
  expect(await hanging).toEqual({ reason: 'cancelled' })

  model.reply({ tool: tools.shell("sh -c 'echo $$ > pid; exec sleep 600'") })
  const running = bench.prompt('Wait')
  const sleep = await bench.question(2)
  sleep.answer(sleep.kinds.allow_once)
  const pid = await bench.pidIn('pid')
  expect(isRunning(pid)).toBe(true)
  await bench.session.stop()
  expect((await running).reason).toBe('interrupted')
  expect(isRunning(pid)).toBe(false)
})

test('Gemini CLI without a key says how to log in', async () => {
  const { env } = await prepare()
  const bench = new Bench([]).useEnv({ ...env, GEMINI_API_KEY: undefined })
  await expect(bench.start('gemini')).rejects.toThrow(/not logged in.*run `gemini` and log in/)
})
