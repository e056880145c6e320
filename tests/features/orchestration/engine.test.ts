import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import { checkRun, startRun } from '../../../shared/features/orchestration/client.ts'
import type { Orchestration } from '../../../shared/features/orchestration/plan.ts'
import type { RunHandle } from '../../../shared/features/orchestration/run-handle.ts'
import { type Step, script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { openApprovals, openTopic, textsOf } from '../../support/topics.ts'

const OFFER = {
  modes: {
    currentModeId: 'a',
    availableModes: [
      { id: 'a', name: 'Default' },
      { id: 'p', name: 'Plan Mode' },
    ],
  },
  models: { currentModelId: 'small', availableModels: [{ modelId: 'big-1', name: 'Big' }] },
}
const choosy = { ...scripted, name: 'choosy', env: { SCRIPTED_OFFER: JSON.stringify(OFFER) } }
const PREVIOUS = '=== Previous Topic Result ==='
const SOON = { timeout: 20_000 }

let stack: Stack
let client: RelayClient

beforeAll(async () => {
  const goalChecks = { passes: [process.execPath, '-e', ''] }
  stack = await startStack({ codingAgents: [scripted, choosy], settings: { goalChecks } })
  client = await stack.client()
})
afterAll(() => stack.stop())

const start = (plan: Orchestration) => startRun(client, { agent: 'scripted', ...plan })
const task = (title: string, ...steps: Step[]) => ({ title, prompt: script(steps) })
const read = (...path: string[]) => readFile(join(stack.root, ...path), 'utf8')
const appears = (...path: string[]) =>
  vi.waitUntil(() => existsSync(join(stack.root, ...path)), SOON)
const nodeOf = (run: RunHandle, title: string) =>
  run.status.value?.nodes.find((node) => node.type === 'task' && node.title === title)

async function infoOf(run: RunHandle, title: string) {
  return client.until(() =>
    client.allTopics.value.find(({ id }) => id === nodeOf(run, title)?.topic),
  )
}
const topicOf = async (run: RunHandle, title: string) => openTopic(client, await infoOf(run, title))
const partsIn = (topics: RelayClient['topics'], run: RunHandle) =>
  topics.value.filter(({ partOf }) => partOf?.run === run.id)

describe.concurrent('a run', () => {
  test('passes results on whole, shelves its topics, and takes them along when deleted', async () => {
    const long = 'é'.repeat(140_000)
    const run = await start({
      name: 'Arena',
      steps: [
        {
          para: [
            task('A', { say: 'early' }, { ask: 'Edit' }, { tool: {} }, { say: long }),
            task('B'),
          ],
        },
        { title: 'Judge' },
      ],
    })
    expect(await run.result()).toBe(`echo: Judge\n\n${PREVIOUS}\n=== A ===\n${long}\n\n=== B ===\n`)
    expect(textsOf(run.topic, 'system')[1]).toContain('allowed without asking')
    await client.until(() => partsIn(client.topics, run).length === 0)
    const dirs = partsIn(client.allTopics, run).map(({ dir }) => dir)
    expect(dirs).toEqual(Array(3).fill(join(stack.root, `Arena-${run.id.slice(0, 8)}`)))
    expect((await stack.cli('log', (await infoOf(run, 'B')).id)).stdout).toContain('script:[]')

    // A person who takes a topic over is asked as usual.
    const taken = await topicOf(run, 'B')
    taken.prompt(script([{ ask: 'More' }]))
    await openApprovals(taken)
    await client.until(() => partsIn(client.topics, run)[0]?.partOf?.shelved === false)
    await client.deleteTopic(run.topic.id)
    await client.until(() => partsIn(client.allTopics, run).length === 0)
    expect(client.topics.value.map(({ id }) => id)).toContain(taken.id)
  })

  test('fails on an error, a refusal, a cancel and a model that is not offered', async () => {
    const run = await start({
      steps: [
        {
          para: [
            { ...task('Error', { error: 'Boom' }), retries: 1 },
            task('Refusal', { stop: 'refusal' }),
            { ...task('Cancel', { waitFor: 'never' }), retries: 1 },
            { title: 'Model', agent: 'choosy', model: 'big' },
          ],
        },
        { title: 'After' },
      ],
    })
    const cancelled = await topicOf(run, 'Cancel')
    await cancelled.until(() => cancelled.head.value.card?.turn)
    cancelled.cancel()
    const { state, nodes } = await run.ended()
    expect(state).toBe('failed')
    const tasks = nodes.filter(({ type }) => type === 'task')
    expect(tasks.map(({ state, attempts, problem }) => [state, attempts, problem])).toEqual([
      ['failed', 2, expect.stringContaining('Boom')],
      ['failed', 1, 'The agent refused.'],
      ['failed', 1, 'Its turn was cancelled.'],
      ['failed', 1, expect.stringContaining('no model "big"')],
      ['skipped', undefined, undefined],
    ])
  })

  test('cancels the agent and pauses the goal of a topic that times out', async () => {
    const slow = task('Slow', { write: 'began', text: '' }, { waitFor: 'never' })
    const run = await start({ dir: 'slow', steps: [{ ...slow, goal: 'Never', timeoutSeconds: 1 }] })
    expect((await run.ended()).problem).toContain('“Slow” failed: Timed out after 1 s')
    // On a busy machine the time can be up before the agent begins.
    for (let seconds = 2; !existsSync(join(stack.root, 'slow', 'began')); seconds *= 2) {
      await run.resume({ timeoutSeconds: seconds })
      await run.ended()
    }
    const topic = await topicOf(run, 'Slow')
    await topic.until(() => topic.head.value.card?.partOf?.shelved)
    expect(topic.head.value.card).toMatchObject({
      lastTurn: { reason: 'cancelled' },
      goal: { paused: true },
    })
  })

  test('sets mode and model, asks where told to, and ends a goal with its whole result', async () => {
    const run = await start({
      dir: 'goal',
      steps: [
        { ...task('Plan', { session: true }), agent: 'choosy', mode: 'PLAN', model: 'BIG-1' },
        {
          ...task('Build', { ask: 'Write' }),
          approvals: 'ask',
          goal: 'It works',
          check: { command: 'passes' },
        },
      ],
    })
    const build = await topicOf(run, 'Build')
    const [approval] = await openApprovals(build)
    expect(textsOf(build, 'human')[0]).toContain('"picks":{"set_mode":"p","set_model":"big-1"}')
    expect(build.head.value.card?.goal?.text).toBe('It works')
    const summary = 'x'.repeat(20_000)
    await writeFile(join(stack.root, 'goal', `result-${build.id}.md`), summary)
    build.answer(approval.id, 'allow')
    expect(await run.result()).toBe(summary)
  })

  test('gives each branch a worktree, and finds it again after a cancel', async () => {
    const dir = join(stack.root, 'repository')
    await mkdir(dir)
    const git = (...args: string[]) => execFileSync('git', args, { cwd: dir, env: stack.env })
    git('init', '-q')
    git('-c', 'user.name=T', '-c', 'user.email=t@example.com', 'commit', '--allow-empty', '-m', 'x')
    const gate = join(stack.root, 'gate')
    const para = [task('Left'), task('Right', { waitFor: gate })]
    const run = await start({ dir, steps: [{ para, worktree: true }] })
    await run.topic.until(() => nodeOf(run, 'Left')?.state === 'done')
    const [left, right] = [await infoOf(run, 'Left'), await infoOf(run, 'Right')]
    expect(new Set([dir, left.dir, right.dir]).size).toBe(3)
    const working = await openTopic(client, right)
    await working.until(() => working.head.value.card?.turn)
    await run.cancel()
    await working.until(() => working.head.value.card?.lastTurn?.reason === 'cancelled')
    expect(run.status.value?.state).toBe('cancelled')
    await writeFile(gate, '')
    await run.resume()
    await run.result()
    expect(await infoOf(run, 'Right')).toMatchObject({ dir: right.dir })
    expect([nodeOf(run, 'Left')?.attempts, nodeOf(run, 'Right')?.attempts]).toEqual([1, 2])
  })

  test('resolves mentions', async () => {
    const source = join(stack.root, 'mention', 'src', 'Shop')
    await mkdir(source, { recursive: true })
    await writeFile(join(source, 'package.st'), 'Package { #name : #Shop }\n')
    const cart = 'Class { #name : #Cart, #superclass : #Object, #category : #Shop }\n'
    await writeFile(join(source, 'Cart.class.st'), cart)
    const run = await start({ dir: 'mention', steps: [{ title: 'Read @Cart and @Missing' }] })
    await run.result()
    const notices = textsOf(await topicOf(run, 'Read @Cart and @Missing'), 'system').join()
    expect(notices).toContain('@Missing')
    expect(notices).not.toContain('@Cart')
  })

  test('is checked against what the runner has', async () => {
    const steps = [
      { title: 'A', agent: 'nobody' },
      { title: 'B', dir: stack.dir },
    ]
    expect((await checkRun(client, { steps })).map(({ path, key }) => [path, key])).toEqual([
      ['0', 'agent'],
      ['1', 'dir'],
      ['1', undefined],
    ])
  })
})

test('after kill -9, a resume repeats no topic, not even one whose result was still unsaved', async () => {
  const tally = (name: string): Step => ({ append: 'tally', text: name })
  const run = await start({
    dir: 'crash',
    steps: [
      task('A', tally('A'), { say: 'a' }),
      {
        para: [
          task('B', tally('B'), { write: 'b', text: '' }, { waitFor: 'go-b' }, { say: 'b' }),
          task('C', { write: 'c', text: '' }, { waitFor: 'go-c' }, { say: 'c' }),
        ],
      },
      { title: 'D' },
    ],
  })
  await Promise.all([appears('crash', 'b'), appears('crash', 'c')])
  // A folder in the result's place holds the run where a crash just after B's turn would leave it.
  const files = await readdir(stack.home, { recursive: true })
  const saved = files.find((file) => file.endsWith(join(`run-${run.id}`, '0.json'))) as string
  const obstacle = join(stack.home, saved, '..', '1.0.json')
  await mkdir(obstacle)
  await writeFile(join(stack.root, 'crash', 'go-b'), '')
  await run.topic.until(() => nodeOf(run, 'B')?.state === 'failed')
  await stack.runner.kill()
  await rm(obstacle, { recursive: true })
  await writeFile(join(stack.root, 'crash', 'go-c'), '')
  await stack.runner.start()

  expect(await run.ended()).toMatchObject({
    problem: expect.stringContaining('stopped during “C”'),
  })
  await client.until(() => client.isRunnerOnline(run.topic.runner))
  await run.resume()
  expect(await run.result()).toBe(`echo: D\n\n${PREVIOUS}\n=== B ===\nb\n\n=== C ===\nc`)
  expect(await read('crash', 'tally')).toBe('AB')
})

test('a run goes on while the relay is away, and its topics linger if the settings say so', async () => {
  await stack.cli('settings', 'set', 'lingerOrchestrationTopicsAfterRun', 'true')
  const steps = [
    task('A', { write: 'a', text: '' }, { waitFor: 'go' }),
    task('B', { write: 'b', text: '' }, { say: 'b' }),
  ]
  const run = await start({ dir: 'away', steps })
  await appears('away', 'a')
  await stack.relay.kill()
  await writeFile(join(stack.root, 'away', 'go'), '')
  await appears('away', 'b')
  await stack.relay.start()
  expect(await run.result()).toBe('b')
  const last = await topicOf(run, 'B')
  await last.until(() => last.head.value.card?.lastTurn)
  expect(last.head.value.card?.partOf).toEqual({ run: run.id, shelved: false })
})
