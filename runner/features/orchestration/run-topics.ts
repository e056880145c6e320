import { existsSync } from 'node:fs'
import * as z from 'zod/mini'
import { newId } from '../../../shared/crypto/secrets.ts'
import { hiddenTopicId, RUN } from '../../../shared/protocol/kinds.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { folderName } from '../../topics/directories.ts'
import type { TopicContext } from '../../topics/feature.ts'
import { Worktrees, worktreeChanges } from '../worktrees/index.ts'
import type { Machine } from './machine.ts'
import { Results } from './results.ts'
import type { Attempt, AttemptOutcome, PlaceInPlan } from './scheduler/deps.ts'
import type { TaskTopic } from './task-topic.ts'

const WORKTREES_KEY = 'run.worktrees'
const ByPath = z.record(z.string(), z.string())

/** The topics, directories and results of one run. */
export class RunTopics {
  readonly #topic: TopicContext
  readonly #machine: Machine
  readonly #taskTopics: ReadonlyMap<string, TaskTopic>
  readonly #run: string
  readonly #results: Results
  /** The first topic in a directory copies the template there, and the others must not start before. */
  readonly #creating = new Serial()

  constructor(topic: TopicContext, machine: Machine, taskTopics: ReadonlyMap<string, TaskTopic>) {
    this.#topic = topic
    this.#machine = machine
    this.#taskTopics = taskTopics
    this.#run = topic.id.slice(hiddenTopicId(RUN, '').length)
    this.#results = new Results(machine.dataDir, this.#run)
  }

  async attempt(attempt: Attempt, signal: AbortSignal): Promise<AttemptOutcome> {
    const taskTopic = await this.#creating.run(() => this.#create(attempt, signal))
    // Commit the node now: after a crash, the run needs it to find the topic's result.
    await this.#topic.recorder.commit()
    return taskTopic.perform(attempt, signal)
  }

  /** Also takes over the result of a topic that finished just before the runner stopped. */
  async load(path: string): Promise<string | undefined> {
    const unsaved = this.#topicAt(path)?.tracker.result
    if (unsaved !== undefined) await this.save(path, unsaved)
    return this.#results.load(path)
  }

  async save(path: string, result: string): Promise<void> {
    await this.#results.save(path, result)
    this.#topicAt(path)?.tracker.dropResult()
  }

  directory({ path, title }: PlaceInPlan): Promise<string> {
    const name = folderName(title, this.#run)
    return this.#machine.directories.confine(path ? `${name}-${path}` : name)
  }

  async worktree({ path, title }: PlaceInPlan, wanted: string): Promise<string> {
    const { recorder } = this.#topic
    const { directories } = this.#machine
    const made = (): Record<string, string> => recorder.local(WORKTREES_KEY, ByPath) ?? {}
    const earlier = made()[path]
    if (earlier !== undefined && existsSync(earlier)) return earlier
    const source = await directories.confine(wanted)
    const worktrees = new Worktrees(this.#machine, directories)
    const dir = await worktreeChanges.run(() => worktrees.add({ id: this.#run, title }, source))
    recorder.setLocal(WORKTREES_KEY, { ...made(), [path]: dir })
    return dir
  }

  retire(shelved: boolean): void {
    for (const taskTopic of this.#members) taskTopic.retire(shelved)
  }

  erase(): Promise<void> {
    for (const taskTopic of this.#members) taskTopic.release()
    return this.#results.erase()
  }

  get #members(): TaskTopic[] {
    return [...this.#taskTopics.values()].filter(({ run }) => run === this.#run)
  }

  #topicAt(path: string): TaskTopic | undefined {
    const id = this.#topic.recorder.head.run?.nodes.find((node) => node.path === path)?.topic
    return id === undefined ? undefined : this.#taskTopics.get(id)
  }

  async #create(attempt: Attempt, signal: AbortSignal): Promise<TaskTopic> {
    signal.throwIfAborted()
    const id = newId()
    this.#topic.load(id)
    const taskTopic = this.#taskTopics.get(id)
    if (!taskTopic)
      throw new Problem('storage', "Its topic could not be made. See the runner's log.")
    await taskTopic.create(this.#run, attempt).finally(() => attempt.opened(id))
    return taskTopic
  }
}
