import assert from 'node:assert/strict'
import fc from 'fast-check'
import { test } from 'vitest'
import * as model from './model.ts'
import { emptyDisk, Round } from './world.ts'

const sometimes = (value) => fc.oneof({ weight: 2, arbitrary: fc.constant(undefined) }, value)
const cap = sometimes(fc.integer({ min: 1, max: 2 }))
const inherited = {
  agent: sometimes(fc.constantFrom('claude', 'gemini')),
  dir: fc.constantFrom(...Array(6).fill(undefined), 'here', 'there'),
  retries: sometimes(fc.nat(2)),
  timeoutSeconds: sometimes(fc.integer({ min: 1, max: 6 })),
}
const task = fc.record({
  ...inherited,
  prompt: sometimes(fc.constant('Do it')),
  goal: sometimes(fc.constant('Tests pass')),
})
const steps = (depth) => fc.array(step(depth), { minLength: 1, maxLength: 3 })
const orchestration = (depth) => fc.record({ ...inherited, concurrency: cap, steps: steps(depth) })

function step(depth) {
  if (depth === 0) return task
  const items = steps(depth - 1)
  const worktree = sometimes(fc.constant(true))
  const para = fc.record({ ...inherited, concurrency: cap, worktree, para: items })
  return fc.oneof(
    task,
    para,
    para,
    fc.record({ ...inherited, seq: items }),
    orchestration(depth - 1),
  )
}

function named(step, path = '') {
  const entries = Object.entries(step)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [
      key,
      Array.isArray(value) ? value.map((item, at) => named(item, model.pathOf(path, at))) : value,
    ])
  const label = model.itemsOf(step).length > 0 ? 'name' : 'title'
  return { ...Object.fromEntries(entries), [label]: `Step-${path}` }
}

const move = fc.tuple(
  fc.constantFrom(...Array(5).fill('succeed'), 'empty', 'fail', 'throw', 'wait', 'wait'),
  fc.nat(5),
)
const moves = fc.array(move, { maxLength: 20, size: 'max' })
const script = fc.record({
  before: moves,
  upset: fc.constantFrom('none', 'none', 'cancel', 'crash'),
  after: moves,
  retry: fc.option(fc.nat(5), { freq: 2, nil: undefined }),
})
const UNDISTURBED = { before: [], upset: 'none', after: [] }
const isStopped = ({ state }) => state === 'failed' || state === 'cancelled'

function checkWorking(round, tasks) {
  assert.deepEqual(model.overCap(round.working.map(({ path }) => tasks.get(path))), [])
  for (const { path, signal, since } of round.working) {
    const late = round.clock.now() - since >= model.secondsOf(tasks.get(path)) * 1000
    assert.equal(signal.aborted, late || round.stop.signal.aborted)
  }
}

function checkStarted(round, tasks) {
  for (const { path, prompt, goal, agent, dir, savedThen } of round.started) {
    const task = tasks.get(path)
    assert(!savedThen.has(path), `${path} had finished and ran again`)
    assert.equal(prompt, model.promptOf(task, savedThen))
    assert.equal(goal, task.step.goal)
    assert.equal(agent, model.nearest(task, 'agent'))
    assert.equal(dir, model.dirOf(task))
  }
}

function checkEnded(round, plan, tasks, disk, leftAlone) {
  assert.deepEqual(round.pending, [])
  for (const [path, task] of tasks) {
    const { state } = disk.nodes.find((node) => node.path === path)
    const tries = round.started.filter((each) => each.path === path).length
    const allowed = 1 + (model.nearest(task, 'retries') ?? 0)
    assert(tries <= allowed)
    if (leftAlone.has(path)) assert.deepEqual([state, tries], [leftAlone.get(path), 0])
    else if (disk.saved.has(path)) assert.equal(state, 'done')
    else if (model.promptOf(task, disk.saved) === undefined) assert.equal(state, 'skipped')
    else if (state === 'cancelled') assert(round.stop.signal.aborted)
    else assert.deepEqual([state, tries], ['failed', allowed])
    if (state === 'failed' && round.ending.state === 'failed') {
      assert(round.ending.problem.includes(`“${task.step.title}”`))
    }
  }
  assert(disk.nodes.every(({ state }) => state !== 'running' && state !== 'waiting'))
  assert.equal(disk.nodes[0].state, round.ending.state)
  assert.equal(round.ending.result, model.resultOf(plan, '', disk.saved))
}

async function play(plan, disk, { before, upset, after, retry }) {
  const tasks = new Map(model.tasksIn(plan).map((task) => [task.path, task]))
  const stopped = disk.nodes.filter(isStopped)
  const path = retry === undefined ? '' : (stopped[retry % stopped.length]?.path ?? '')
  const others = stopped.filter((node) => tasks.has(node.path) && !model.within(node.path, path))
  const round = new Round(plan, disk, { path })
  const make = async (moves) => {
    for (const [how, pick] of moves) {
      await round.settle()
      checkWorking(round, tasks)
      if (round.ending) return
      await (how === 'wait' ? round.clock.advance(pick * 1000) : round.end(how, pick))
    }
    await round.settle()
  }

  await make(before)
  if (upset === 'crash') return checkStarted(round, tasks)
  const startedBefore = round.started.length
  if (upset === 'cancel') round.stop.abort()
  await make(after)
  while (!round.ending) await make([['succeed', 0]])
  if (upset === 'cancel') assert.equal(round.started.length, startedBefore)
  checkStarted(round, tasks)
  checkEnded(round, plan, tasks, disk, new Map(others.map((node) => [node.path, node.state])))
}

test('random plans follow the model through failures, timeouts, cancels and crashes', async () => {
  const plans = orchestration(3).map((plan) => named(plan))
  const property = fc.asyncProperty(
    plans,
    fc.array(script, { maxLength: 4 }),
    async (plan, scripts) => {
      const disk = emptyDisk()
      for (const each of [...scripts, UNDISTURBED]) await play(plan, disk, each)
      assert(disk.nodes.every(({ state, problem }) => state === 'done' && problem === undefined))
    },
  )
  await fc.assert(property, { numRuns: Number(process.env.RUNS ?? 300) })
})
