import { allowsAll, outline } from '../../../shared/features/orchestration/outline.ts'
import { Orchestration } from '../../../shared/features/orchestration/plan.ts'
import { isUnderPath } from '../../../shared/features/orchestration/resolve.ts'
import type { RunNode } from '../../../shared/features/orchestration/schema.ts'
import type { ControlParams } from '../../../shared/protocol/controls.ts'
import type { Author } from '../../../shared/protocol/primitives.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { Serial } from '../../../shared/support/serial.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { findMistakes } from './check.ts'
import type { Machine } from './machine.ts'
import { RunRecord } from './record.ts'
import { RunTopics } from './run-topics.ts'
import type { Resume, RunEnding, SchedulerDeps } from './scheduler/deps.ts'
import { executePlan } from './scheduler/execute.ts'
import type { TaskTopic } from './task-topic.ts'

const STOPPED = 'The runner stopped.'

const PLAN_KEY = 'run.plan'

/** Starts, cancels and resumes one run, a round at a time. */
export class RunController {
  readonly #topic: TopicContext
  readonly #machine: Machine
  readonly #record: RunRecord
  readonly #topics: RunTopics
  readonly #controls = new Serial()
  #cancel = new AbortController()
  #round: Promise<void> | undefined
  #stopped = false

  constructor(topic: TopicContext, machine: Machine, taskTopics: ReadonlyMap<string, TaskTopic>) {
    this.#topic = topic
    this.#machine = machine
    this.#record = new RunRecord(topic)
    this.#topics = new RunTopics(topic, machine, taskTopics)
    // This starts a tick later, when the runner has loaded the run's topics too.
    if (this.#isRunning) void this.#controls.run(() => this.#conclude(this.#recover()))
  }

  get feature(): TopicFeature {
    const controls = this.#controls
    return {
      controls: {
        startRun: ({ plan }, by) => controls.run(() => this.#start(plan, by)),
        resumeRun: (options, by) => controls.run(() => this.#resume(options, by)),
        cancelRun: (_, by) => controls.run(() => this.#cancelFor(by)),
      },
      stop: () => {
        this.#stopped = true
        this.#cancel.abort(new Error('The run was stopped.'))
      },
      erased: async () => {
        await this.#round
        await this.#topics.erase()
      },
    }
  }

  get #isRunning(): boolean {
    return this.#record.run?.state === 'running'
  }

  async #start(plan: Orchestration, by: Author): Promise<{ round: number }> {
    if (this.#record.run) throw new Problem('conflict', 'This run has already been started.')
    const mistakes = (await findMistakes(plan, this.#machine)).map(({ message }) => message)
    if (mistakes.length > 0) throw new Problem('invalid', mistakes.join('\n'))
    this.#topic.recorder.setLocal(PLAN_KEY, plan)
    return this.#begin(plan, { nodes: outline(plan) }, by)
  }

  #resume(options: ControlParams<'resumeRun'>, by: Author): { round: number } {
    const { run } = this.#record
    const plan = this.#topic.recorder.local(PLAN_KEY, Orchestration)
    if (!run || !plan) throw new Problem('notFound', 'This run never started. Start a new one.')
    if (run.state === 'done') return { round: run.round }
    if (this.#isRunning) {
      throw new Problem('conflict', 'This run is still going. Wait for it, or cancel it first.')
    }
    if (!run.nodes.some(({ path }) => path === (options.path ?? ''))) {
      throw new Problem('notFound', `This run has no step ${options.path}. Resume all of it.`)
    }
    return this.#begin(plan, { ...options, nodes: run.nodes }, by)
  }

  #cancelFor({ name }: Author): void {
    if (!this.#isRunning) throw new Problem('conflict', 'This run has already ended.')
    if (this.#cancel.signal.aborted) return
    const cause = `${name} cancelled the run.`
    postNotice(this.#topic.recorder, 'info', cause)
    this.#cancel.abort(new Error(cause))
  }

  #begin(plan: Orchestration, resume: Resume, { name }: Author): { round: number } {
    if (this.#stopped) throw new Problem('conflict', 'The runner is stopping. Try again.')
    const round = this.#record.begin({ nodes: resume.nodes, allowsAll: allowsAll(plan) }, name)
    this.#cancel = new AbortController()
    this.#round = this.#conclude(this.#execute(plan, resume, this.#cancel.signal))
    return { round }
  }

  async #execute(plan: Orchestration, resume: Resume, signal: AbortSignal): Promise<RunEnding> {
    const topics = this.#topics
    const settings = await this.#machine.settings()
    const deps: SchedulerDeps = {
      clock: this.#topic.clock,
      timeouts: {
        stepSeconds: settings.orchestrationStepWaitTimeoutSeconds,
        groupItemSeconds: settings.orchestrationGroupItemWaitTimeoutSeconds,
      },
      attempt: (attempt, limit) => topics.attempt(attempt, limit),
      load: (path) => topics.load(path),
      save: (path, result) => topics.save(path, result),
      directory: (place) => topics.directory(place),
      worktree: (place, dir) => topics.worktree(place, dir),
      report: (nodes) => this.#stopped || this.#record.report(nodes),
    }
    return executePlan(plan, deps, signal, resume)
  }

  /** The runner stopped during a round. The run waits until a person resumes it. */
  async #recover(): Promise<RunEnding> {
    const before = this.#record.run?.nodes ?? []
    const finished = new Set<string>()
    for (const { type, path } of before) {
      if (type === 'task' && (await this.#topics.load(path)) !== undefined) finished.add(path)
    }
    const { nodes, problem } = interrupted(before, finished)
    this.#record.report(nodes)
    return { state: 'failed', problem }
  }

  /** A round that the runner's stop cut short is left open, for the next start to recover. */
  async #conclude(round: Promise<RunEnding>): Promise<void> {
    const ending = await round.catch(
      (error): RunEnding => ({ state: 'failed', problem: messageOf(error) }),
    )
    const settings = await this.#machine.settings().catch(() => undefined)
    if (this.#stopped) return
    this.#topics.retire(!settings?.lingerOrchestrationTopicsAfterRun)
    this.#record.end(ending)
  }
}

/** A run's state after its runner has stopped. `finished` holds the paths that have results. */
function interrupted(
  before: readonly RunNode[],
  finished: ReadonlySet<string>,
): { nodes: RunNode[]; problem: string } {
  const open = before.filter(({ type, path }) => type === 'task' && !finished.has(path))
  const nodes = before.map((node): RunNode => {
    if (!open.some(({ path }) => isUnderPath(path, node.path))) return { ...node, state: 'done' }
    if (node.state === 'waiting') return { ...node, state: 'skipped' }
    if (node.state !== 'running') return node
    return { ...node, state: 'failed', problem: node.type === 'task' ? STOPPED : undefined }
  })
  const titles = open.filter(({ state }) => state === 'running').map(({ title }) => `“${title}”`)
  const during = titles.length > 0 ? ` during ${titles.join(', ')}` : ''
  return { nodes, problem: `The runner stopped${during}. Resume the run to go on.` }
}
