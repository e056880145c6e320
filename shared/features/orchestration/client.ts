import { runnerOffline } from '../../client/control-now.ts'
import type { RelayClient } from '../../client/relay-client.ts'
import { findRunner } from '../../client/workspace/find-runner.ts'
import { findNamed } from '../../client/workspace/find-topic.ts'
import type { RunnerInfo } from '../../client/workspace/workspace-view.ts'
import { newId } from '../../crypto/secrets.ts'
import { hiddenTopicId, RUN } from '../../protocol/kinds.ts'
import { LIMITS } from '../../protocol/limits.ts'
import { isProblem, Problem, parseOrRefuse } from '../../protocol/problem.ts'
import { headOf } from '../../support/text.ts'
import { Orchestration } from './plan.ts'
import { RunHandle } from './run-handle.ts'
import type { PlanMistake, RunProgress } from './schema.ts'

export interface RunInfo extends RunProgress {
  readonly id: string
  /** The orchestration's name. */
  readonly title: string
  readonly runner: string
  readonly createdAt: number
  readonly updatedAt: number
  /** Set once its failure has been dismissed. */
  readonly archived?: boolean | undefined
}

export interface RunOptions {
  /** Its name or id. By default this device's own, or else the only one that is online. */
  readonly runner?: string | undefined
  /** Gives up starting the run. It does not stop one that has started. */
  readonly signal?: AbortSignal | undefined
}

/** An orchestration that the runner refused before anything started. */
export class PlanRefusal extends Problem {
  readonly mistakes: readonly PlanMistake[]

  constructor(mistakes: readonly PlanMistake[]) {
    const lines = mistakes.map(({ path, message }) => (path ? `Step ${path}: ${message}` : message))
    super('invalid', lines.join('\n'))
    this.mistakes = mistakes
  }
}

/** What the runner would refuse in `plan`: unknown agents, directories that it does not allow. */
export async function checkRun(
  client: RelayClient,
  plan: Orchestration,
  options: RunOptions = {},
): Promise<PlanMistake[]> {
  const parsed = parseOrRefuse(Orchestration, plan, 'the orchestration')
  const runner = await runnerFor(client, options)
  return client.query(runner.id, 'checkRun', { plan: parsed })
}

/** Resolves once the runner has the run. A plan with mistakes creates nothing. */
export async function startRun(
  client: RelayClient,
  plan: Orchestration,
  options: RunOptions = {},
): Promise<RunHandle> {
  const { id: runner } = await runnerFor(client, options)
  const mistakes = await checkRun(client, plan, { runner })
  if (mistakes.length > 0) throw new PlanRefusal(mistakes)
  options.signal?.throwIfAborted()

  const handle = openRun(client, { id: newId(), runner })
  const title = headOf(plan.name?.trim() || 'orchestration', LIMITS.titleChars)
  try {
    handle.topic.send({ type: 'create', draft: { kind: RUN, title, agent: '', packages: [] } })
    await handle.start(plan, options.signal)
    return handle
  } catch (error) {
    // A runner that has gone offline may have started all the same.
    if (!isProblem(error, 'offline')) await client.deleteTopic(handle.topic.id).catch(() => {})
    handle.close()
    throw error
  }
}

/** Runs `plan` to its end, and gives its result. Rejects with a `RunFailure` if there is none. */
export async function run(
  client: RelayClient,
  plan: Orchestration,
  options: RunOptions = {},
): Promise<string> {
  const handle = await startRun(client, plan, options)
  return handle.result().finally(() => handle.close())
}

/** The newest first. Reads signals, so a view that calls it stays up to date. */
export function listRuns(client: RelayClient): RunInfo[] {
  return client.hiddenTopics.value
    .flatMap(({ id, kind, title, runner, createdAt, updatedAt, archived, progress }) =>
      kind === RUN && progress
        ? [{ id: runIdOf(id), title, runner, createdAt, updatedAt, archived, ...progress }]
        : [],
    )
    .sort((a, b) => b.createdAt - a.createdAt)
}

/** Finds a run by its id, its name or the beginning of its id. */
export function findRun(client: RelayClient, name: string): RunInfo {
  return findNamed(listRuns(client), name, 'run')
}

/** Pair each call with the handle's `close`, or with the client's. */
export function openRun(
  client: RelayClient,
  { id, runner }: Pick<RunInfo, 'id' | 'runner'>,
): RunHandle {
  return new RunHandle(client, id, client.openTopic({ id: hiddenTopicId(RUN, id), runner }))
}

function runIdOf(topicId: string): string {
  return topicId.slice(hiddenTopicId(RUN, '').length)
}

async function runnerFor(
  client: RelayClient,
  { runner: name, signal }: RunOptions,
): Promise<RunnerInfo> {
  await client.ready(signal)
  const all = client.runners.peek()
  const online = all.filter((runner) => runner.online)
  const own = online.find(({ id }) => id === client.device.id)
  if (name === undefined && all.length > 0 && online.length === 0) throw runnerOffline('try again')
  const runner = name === undefined ? (own ?? findRunner(online)) : findRunner(all, name)
  if (!runner.online) throw runnerOffline('try again')
  return runner
}
