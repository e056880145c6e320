import { computed, type ReadonlySignal } from '@preact/signals-core'
import { firstContact } from '../../shared/client/connect.ts'
import type { Membership } from '../../shared/client/device/membership.ts'
import { RelayClient } from '../../shared/client/relay-client.ts'
import { describeAction, type PendingCommand } from '../../shared/client/topic/pending.ts'
import type { TopicClient } from '../../shared/client/topic/topic-client.ts'
import { findTopic } from '../../shared/client/workspace/find-topic.ts'
import { RUNNER_REVOKED } from '../../shared/client/workspace/revoked-runner.ts'
import type { TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import { type LinkState, refusalOf } from '../../shared/link/link.ts'
import { isProblem, Problem } from '../../shared/protocol/problem.ts'
import { systemClock, Timer } from '../../shared/support/clock.ts'
import { deferred } from '../../shared/support/deferred.ts'
import { excerpt } from '../../shared/support/text.ts'
import { until } from '../../shared/support/until.ts'
import { nodePlatform } from '../home/platform.ts'
import { membershipOf, notJoined, unreachable } from '../hosting/membership.ts'
import type { Context } from './action.ts'
import { openHome } from './device.ts'
import type { Output } from './terminal/output.ts'
import { oneLine, shortId } from './terminal/text.ts'

/** How long a command waits for an unreachable relay before it fails. */
const OFFLINE_TIMEOUT_MS = 8000
const FLUSH_MS = 2000

export interface ConnectedTopic {
  readonly client: RelayClient
  readonly topic: TopicClient
  readonly info: TopicInfo
}

interface ConnectOptions {
  /** Once connected, keep reconnecting instead of failing. For commands that follow a topic. */
  readonly waitOutOutages?: boolean
}

/** For commands that need only the relay's HTTP routes. */
export async function withMembership<T>(
  context: Context,
  use: (membership: Membership) => Promise<T>,
): Promise<T> {
  const home = await openHome(context)
  const membership = await membershipOf(home)
  try {
    return await use(membership)
  } catch (error) {
    throw isProblem(error, 'offline') ? await unreachable(home, membership.url, error) : error
  }
}

/** Runs `use` with a connected client. Fails, rather than waits, if the relay cannot be reached. */
export async function withClient<T>(
  context: Context,
  use: (client: RelayClient) => Promise<T>,
  { waitOutOutages }: ConnectOptions = {},
): Promise<T> {
  const home = await openHome(context)
  const client = await RelayClient.open(nodePlatform(home))
  if (!client) throw notJoined(home)
  try {
    await unlessLost(client, firstContact(client))
    if (waitOutOutages) reportOutages(client.state, context.out)
    const result = await (waitOutOutages ? use(client) : unlessLost(client, use(client)))
    // Wait briefly for anything that an earlier command left in the outbox.
    await until(() => client.unsent.value === 0, AbortSignal.timeout(FLUSH_MS)).catch(() => {})
    await reportUnsent(client, context.out)
    return result
  } catch (error) {
    const lost = isProblem(error, 'offline') && client.state.peek().phase !== 'online'
    const problem = lost ? await unreachable(home, client.url, error) : error
    const isTemporary = isProblem(problem, 'offline') || isProblem(problem, 'quota')
    // `unsent` also counts a command that was taken back before it left.
    const isKept = client.unsent.peek() > 0 && client.outbox.peek().length > 0
    if (!isTemporary || !isKept) throw problem
    const kept =
      client.unkept.peek() > 0
        ? `What you sent could not be kept in ${home.dir} either. Free some space, and send it again.`
        : 'What you sent is kept, and goes out with the next command on a topic.'
    throw new Problem(problem.code, `${problem.message} ${kept}`, { cause: error })
  } finally {
    client.close()
  }
}

/** Runs `use` with the topic called `name`, once its head and last page are loaded. */
export function withTopic<T>(
  context: Context,
  name: string,
  use: (open: ConnectedTopic) => Promise<T>,
  options: ConnectOptions = {},
): Promise<T> {
  const open = async (client: RelayClient): Promise<T> => {
    const info = findTopic(client.allTopics.peek(), name)
    const topic = client.openTopic(info)
    await unlessLost(topic, topic.ready())
    reportDelays(topic, context.out, options)
    computed(() => client.troubleWith(info)).subscribe((trouble) => {
      if (trouble) context.out.note(trouble)
    })
    const work = unlessFailing(topic, () => use({ client, topic, info }))
    return options.waitOutOutages ? unlessRevoked(client, info, work) : unlessLost(topic, work)
  }
  return withClient(context, open, options)
}

/** Says when the connection is lost, and when it is back. */
export function reportOutages(
  state: ReadonlySignal<LinkState>,
  out: Output,
  done?: AbortSignal,
): void {
  let lost = false
  let refused = false
  state.subscribe((now) => {
    if (done?.aborted) return
    // The relay's refusal often arrives after the disconnection that it caused, so report it too.
    if (now.phase === 'offline' && (!lost || (refusalOf(now) && !refused))) {
      out.note(`${now.problem?.message ?? 'The relay cannot be reached.'} Trying again…`)
    }
    if (now.phase === 'online' && lost) out.note('Connected to the relay.')
    if (now.phase !== 'connecting') lost = now.phase === 'offline'
    refused = refusalOf(now) !== undefined
  })
}

/** Says once why a topic lags. Skips outages for commands that will fail with the same message. */
function reportDelays(topic: TopicClient, out: Output, { waitOutOutages }: ConnectOptions): void {
  let said: string | undefined
  topic.delay.subscribe((problem) => {
    if (!problem || problem.message === said) return
    if (!waitOutOutages && topic.state.peek().phase !== 'online') return
    said = problem.message
    out.note(said)
  })
}

/** Ends the wait for a runner that is revoked meanwhile, and so will never answer. */
function unlessRevoked<T>(
  client: RelayClient,
  { runner }: TopicInfo,
  work: Promise<T>,
): Promise<T> {
  if (client.isRunnerRevoked(runner)) return work
  const revoked = until(() => client.isRunnerRevoked(runner)).then(() => {
    throw new Problem('forbidden', RUNNER_REVOKED)
  })
  return Promise.race([work, revoked])
}

/**
 * Fails once the relay keeps refusing a command that `work` sent. The command stays in the
 * outbox.
 */
function unlessFailing<T>(topic: TopicClient, work: () => Promise<T>): Promise<T> {
  const earlier = topic.waitingCommands.peek().map(({ id }) => id)
  const failing = until(() =>
    topic.waitingCommands.value.find(
      ({ id, state }) => state === 'failing' && !earlier.includes(id),
    ),
  ).then((command) => {
    throw new Problem('storage', describeFailure(command))
  })
  return Promise.race([work(), failing])
}

/**
 * Reports earlier commands that are stuck. One whose topic was deleted is printed, then
 * dropped.
 */
async function reportUnsent(client: RelayClient, out: Output): Promise<void> {
  for (const command of client.outbox.peek()) {
    const { id, topic, action, state, reason } = command
    if (state === 'failing') out.note(describeFailure(command))
    const topics = [...client.allTopics.peek(), ...client.hiddenTopics.peek()]
    if (state !== 'refused' || topics.some((each) => each.id === topic)) continue
    out.note(`A prompt from this machine is dropped. ${reason} It said:\n${describeAction(action)}`)
    await client.withdraw(id)
  }
}

function describeFailure({ id, topic, action, reason }: PendingCommand): string {
  const what = oneLine(excerpt(describeAction(action), 60))
  const remedy = `pharo-relay queue withdraw ${shortId(topic)} ${shortId(id)}`
  return `The relay keeps failing to save "${what}". ${reason} It is kept, and tried again with each command. Take it back with \`${remedy}\`.`
}

async function unlessLost<T>({ state }: Pick<RelayClient, 'state'>, work: Promise<T>): Promise<T> {
  const lost = deferred<never>()
  const timer = new Timer(systemClock)
  const stopWatching = state.subscribe((now) => {
    const told = 'problem' in now ? now.problem : undefined
    const problem = told ?? new Problem('offline', 'The relay does not answer. Try again.')
    if (refusalOf(now)) lost.reject(problem)
    else if (now.phase === 'online') timer.stop()
    else timer.startIfIdle(OFFLINE_TIMEOUT_MS, () => lost.reject(problem))
  })
  try {
    return await Promise.race([work, lost.promise])
  } finally {
    stopWatching()
    timer.stop()
  }
}
