import { approvalsOf } from '../../../../shared/features/orchestration/outline.ts'
import type { TaskNode } from '../../../../shared/features/orchestration/resolve.ts'
import { messageOf } from '../../../../shared/protocol/problem.ts'
import { Timer } from '../../../../shared/support/clock.ts'
import type { Attempt, AttemptOutcome, RunEnding } from './deps.ts'
import { composePrompt } from './results.ts'
import type { Execution, TaskScope } from './scope.ts'

const TIMEOUT_REMEDY = 'Raise timeoutSeconds, or resume with a longer limit.'

/** Whether a task's problem is that it reached its limit. */
export const isTimeout = (problem = ''): boolean => problem.endsWith(TIMEOUT_REMEDY)

export async function runTask(
  task: TaskNode,
  input: string | undefined,
  scope: TaskScope,
  run: Execution,
): Promise<RunEnding> {
  const result = run.saved.get(task.path)
  if (result !== undefined) return { state: 'done', result }
  // When another part is resumed, these keep the state in which they ended.
  const { state, problem = 'It failed.' } = run.board.at(task.path)
  if (state === 'failed') return { state, problem }
  if (state === 'cancelled') return { state }
  return scope.gate(() => persevere(task, composePrompt(task.step, input), scope, run))
}

async function persevere(
  task: TaskNode,
  prompt: string,
  scope: TaskScope,
  run: Execution,
): Promise<RunEnding> {
  for (let retries = task.values.retries ?? 0; !run.signal.aborted; retries--) {
    const outcome = await attempt(task, prompt, scope, run).catch(
      (error: unknown): AttemptOutcome => ({ ok: false, problem: messageOf(error) }),
    )
    // Work that finished just as it was being stopped still counts, or a resume would repeat it.
    if (outcome.ok) return keep(task, outcome.result, run)
    const last = retries === 0 || outcome.final
    if (last && !run.signal.aborted) return { state: 'failed', problem: outcome.problem }
  }
  return { state: 'cancelled' }
}

async function keep(task: TaskNode, result: string, run: Execution): Promise<RunEnding> {
  try {
    await run.deps.save(task.path, result)
    return { state: 'done', result }
  } catch (error) {
    return { state: 'failed', problem: `Its result could not be saved: ${messageOf(error)}` }
  }
}

async function attempt(
  { path, title, step: { goal, check }, values }: TaskNode,
  prompt: string,
  scope: TaskScope,
  run: Execution,
): Promise<AttemptOutcome> {
  const number = (run.board.at(path).attempts ?? 0) + 1
  run.board.change([path], { state: 'running', attempts: number })
  const dir = await scope.dir()
  run.signal.throwIfAborted()

  const { agent, model, mode, packages } = values
  const settings = { agent, model, mode, packages, dir, approvals: approvalsOf(values) }
  const opened = (topic: string): void => run.board.change([path], { topic })
  const { limits, timeoutSeconds } = run.resume
  const seconds = limits?.[path] ?? timeoutSeconds ?? values.timeoutSeconds ?? scope.defaultSeconds
  return withinLimit(seconds, run, (signal, waiting) =>
    run.deps.attempt(
      { path, title, number, prompt, goal, check, opened, waiting, ...settings },
      signal,
    ),
  )
}

/** Waits for the work even past its limit, so that a retry never shares its files with it. */
async function withinLimit(
  seconds: number,
  run: Execution,
  work: (signal: AbortSignal, waiting: Attempt['waiting']) => Promise<AttemptOutcome>,
): Promise<AttemptOutcome> {
  const problem = `Timed out after ${seconds} s. ${TIMEOUT_REMEDY}`
  const limit = new AbortController()
  const { clock } = run.deps
  const timer = new Timer(clock)
  let leftMs = seconds * 1000
  let countedSince = 0
  const waiting = (isWaiting: boolean): void => {
    if (timer.isPending) leftMs -= clock.now() - countedSince
    countedSince = clock.now()
    if (isWaiting) timer.stop()
    else timer.restart(leftMs, () => limit.abort(new Error(problem)))
  }
  waiting(false)
  try {
    const outcome = await work(AbortSignal.any([run.signal, limit.signal]), waiting)
    return outcome.ok || !limit.signal.aborted ? outcome : { ok: false, problem }
  } catch (error) {
    if (limit.signal.aborted) return { ok: false, problem }
    throw error
  } finally {
    timer.stop()
  }
}
