import type { Membership } from '../../../shared/client/device/membership.ts'
import { memoryStore } from '../../../shared/client/platform/platform.ts'
import { Outbox } from '../../../shared/client/topic/outbox.ts'
import { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { forkObstacle, isTurnEnd } from '../../../shared/features/fork/fork-points.ts'
import type { BlobRef } from '../../../shared/protocol/content.ts'
import type { ControlParams } from '../../../shared/protocol/controls.ts'
import type { Head } from '../../../shared/protocol/head.ts'
import type { Author } from '../../../shared/protocol/primitives.ts'
import { isProblem, Problem } from '../../../shared/protocol/problem.ts'
import type { Offer } from '../../../shared/protocol/session.ts'
import type { Item, ItemOf } from '../../../shared/transcript/items.ts'
import type { AgentEvents, Agents } from '../../agents/types.ts'
import type { Recorder } from '../../topics/channel/recorder.ts'
import type { TopicContext } from '../../topics/feature.ts'
import { SessionMemory } from '../../topics/session/memory.ts'
import { fitOffer } from '../../topics/session/offers.ts'
import { withoutAllowAll } from '../orchestration/index.ts'
import { blobsIn, entriesOf } from './entries.ts'

export interface ForkJob extends ControlParams<'fork'> {
  readonly source: TopicContext
  readonly by: Author
  readonly agents: Agents
  readonly membership: Membership
  readonly signal: AbortSignal
}

/** Some agents replay their transcript as they fork, which must not be recorded. */
const IGNORED_EVENTS: AgentEvents = {
  text() {},
  messageEnded() {},
  tool() {},
  plan() {},
  notice() {},
  ask: async () => undefined,
  exited() {},
}

/** Writes all of a fork to `target`, and returns its transcript. The source is only read. */
export async function writeFork(job: ForkJob, target: Recorder): Promise<Item[]> {
  const { source, turn, signal } = job
  const past = await readTranscript(job)
  const end = past.filter(isTurnEnd).find((item) => item.turn === turn)
  if (!end) throw new Problem('notFound', 'This topic has no such finished exchange. See its log.')
  const obstacle = forkObstacle(source.recorder.head, end)
  if (obstacle) throw new Problem('conflict', obstacle)

  const head = headOfFork(job, end)
  const items = [...past.filter(({ item }) => item <= end.item), originNotice(job, end)]
  await forkConversation(job, past, end, target)
  const copied = new Set<string>()
  for (const item of items) {
    for (const blob of blobsIn(item)) {
      if (!copied.has(blob.id)) await copyBlob(job, blob, target)
      copied.add(blob.id)
    }
    for (const entry of entriesOf(item)) {
      target.write(entry)
      target.flushIfFull()
    }
  }
  signal.throwIfAborted()
  target.continueAfter(end.item + 1)
  // The card goes last, so that devices list the fork only when the relay has all of it.
  target.setHead(head)
  return items
}

/** The runner keeps no log, so it reads the relay's as any device would. */
async function readTranscript({ source, membership, signal }: ForkJob): Promise<readonly Item[]> {
  await source.channel.drain(signal)
  const address = { id: source.id, runner: membership.device.id }
  const reader = new TopicClient(
    address,
    membership,
    await Outbox.load(memoryStore(), membership.device.id),
  )
  try {
    await reader.loadAll(signal)
    if (reader.unreadable.peek() === 0) return reader.items.peek()
    const remedy = 'Restore it from a backup, or copy the topic instead.'
    throw new Problem('invalid', `Part of this transcript was altered at the relay. ${remedy}`)
  } finally {
    reader.disconnect()
  }
}

/** A blob that the original has lost is skipped, or the topic could never be forked. */
async function copyBlob(
  { source, signal }: ForkJob,
  blob: BlobRef,
  target: Recorder,
): Promise<void> {
  try {
    target.storeBlob(await source.channel.readBlob(blob, signal), blob.id)
  } catch (error) {
    if (!isProblem(error, 'notFound')) throw error
  }
}

/** A separate process makes the copy, so the topic's agent is neither started nor disturbed. */
async function forkConversation(
  { source, agents, signal }: ForkJob,
  past: readonly Item[],
  end: ItemOf<'turnEnd'>,
  target: Recorder,
): Promise<void> {
  const { agent, dir, turn: running } = source.card()
  const memory = new SessionMemory(source.recorder)
  const session = memory.sessionAt(end.item)
  if (session === undefined) return memory.copyToFork(target, { agent, dir }, end.item, undefined)
  const ends = past.filter(isTurnEnd)
  const turns = ends.filter(({ item }) => item <= end.item).map(({ turn }) => turn)
  const fork = { session, turns, isWhole: turns.length === ends.length && !running }
  // After a reset the source has no list of models and modes, and the fork needs one.
  const offered = (offer: Offer): void => target.setHead({ offer: fitOffer(offer) })
  const copy = await agents.start({ agent, dir, fork }, { ...IGNORED_EVENTS, offered }, signal)
  memory.copyToFork(target, { agent, dir }, end.item, copy.id)
  await copy.stop()
}

function headOfFork({ source, title }: ForkJob, { turn, reason }: ItemOf<'turnEnd'>): Head {
  const { agent, dir, packages, worktree, partOf, title: sourceTitle } = source.card()
  const { image: imageName, ownImage } = source.card()
  const { settings = {}, image, offer = {}, forking } = source.recorder.head
  return {
    ...(image && { image }),
    ...(Object.keys(offer).length > 0 && { offer }),
    forking,
    settings: partOf ? withoutAllowAll(settings) : settings,
    card: {
      ...{ title, agent, dir, packages, worktree, image: imageName, ownImage },
      createdAt: source.clock.now(),
      status: 'endTurn',
      approvals: [],
      lastTurn: { id: turn, reason },
      forkOf: { topic: source.id, title: sourceTitle, turn },
    },
  }
}

function originNotice({ source, by }: ForkJob, end: ItemOf<'turnEnd'>): ItemOf<'system'> {
  const text = `${by.name} forked this topic from "${source.card().title}" here. Both work in the same files and image, which were not rolled back.`
  return { kind: 'system', item: end.item + 1, at: source.clock.now(), level: 'info', text }
}
