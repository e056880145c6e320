import { effect, untracked } from '@preact/signals-core'
import type { RelayClient } from '../../client/relay-client.ts'
import type { RunnerInfo, TopicInfo } from '../../client/workspace/workspace-view.ts'
import type { EndReason } from '../../protocol/entries.ts'
import { type GiveUpReason, stateOf } from '../goals/index.ts'
import type { RunState } from '../orchestration/index.ts'

export interface WorkspaceSnapshot {
  readonly topics: readonly TopicInfo[]
  readonly runners: readonly Pick<RunnerInfo, 'id' | 'name' | 'online'>[]
}

type TopicChange =
  | { type: 'topicCreated' | 'topicDeleted' }
  | { type: 'turnStarted'; turn: string }
  | { type: 'turnEnded'; turn: string; reason?: EndReason }
  | { type: 'approvalOpened' | 'approvalClosed'; approval: string; text: string }
  | { type: 'goalAchieved'; text: string }
  | { type: 'goalGivenUp'; reason: GiveUpReason }
  | { type: 'runEnded'; state: RunState }

/** `run` is set where the topic works for one. */
type TopicEvent = TopicChange & { topic: string; title: string; run?: string }

interface RunnerEvent {
  type: 'runnerOnline' | 'runnerOffline'
  runner: string
  name: string
  /** The ids of its topics that have a turn under way. */
  busy: string[]
}

export type WorkspaceEvent = TopicEvent | RunnerEvent

/** What happened between two views of a workspace, in order within each topic. */
export function eventsBetween(
  before: WorkspaceSnapshot,
  after: WorkspaceSnapshot,
): WorkspaceEvent[] {
  const earlier = new Map(before.topics.map((topic) => [topic.id, topic]))
  const kept = new Set(after.topics.map(({ id }) => id))
  const deleted = before.topics.filter(({ id }) => !kept.has(id))
  return [
    ...deleted.flatMap((topic) => about(topic, [{ type: 'topicDeleted' }])),
    ...after.topics.flatMap((topic) => about(topic, changesOf(earlier.get(topic.id), topic))),
    ...runnerEvents(before, after),
  ]
}

/** Whether the event is worth interrupting a person for. */
export function needsAttention(event: WorkspaceEvent): boolean {
  switch (event.type) {
    case 'approvalOpened':
      return true
    case 'goalAchieved':
      return !event.run
    case 'runEnded':
      return event.state !== 'cancelled'
    case 'turnEnded':
    case 'goalGivenUp':
      return event.reason !== 'cancelled' && !event.run
    case 'runnerOffline':
      return event.busy.length > 0
    default:
      return false
  }
}

/** Calls `listener` for the approvals now open, then for each event. The client must be ready. */
export function onEvents(
  client: Pick<RelayClient, 'allTopics' | 'hiddenTopics' | 'runners'>,
  listener: (event: WorkspaceEvent) => void,
): () => void {
  const followed = (): TopicInfo[] => [
    ...client.allTopics.value,
    ...client.hiddenTopics.value.filter(({ progress }) => progress),
  ]
  let before: WorkspaceSnapshot = {
    topics: untracked(followed).map((topic) => ({ ...topic, approvals: [] })),
    runners: client.runners.peek(),
  }
  return effect(() => {
    const after = { topics: followed(), runners: client.runners.value }
    const events = eventsBetween(before, after)
    before = after
    for (const event of events) untracked(() => listener(event))
  })
}

function about({ id, title, kind, partOf }: TopicInfo, changes: TopicChange[]): TopicEvent[] {
  return changes
    .filter(({ type }) => !kind || type === 'runEnded')
    .map((change) => ({ ...change, topic: id, title, ...(partOf && { run: partOf.run }) }))
}

function changesOf(was: TopicInfo | undefined, now: TopicInfo): TopicChange[] {
  return [
    ...(was ? [] : [{ type: 'topicCreated' } as const]),
    ...approvalsOnlyIn(was, now, 'approvalClosed'),
    ...turnChanges(was, now),
    ...approvalsOnlyIn(now, was, 'approvalOpened'),
    ...goalChanges(was, now),
    ...runChanges(was, now),
  ]
}

function approvalsOnlyIn(
  one: TopicInfo | undefined,
  other: TopicInfo | undefined,
  type: 'approvalOpened' | 'approvalClosed',
): TopicChange[] {
  return (one?.approvals ?? [])
    .filter(({ id }) => !other?.approvals.some((each) => each.id === id))
    .map(({ id, title }) => ({ type, approval: id, text: title }))
}

function turnChanges(was: TopicInfo | undefined, { turn, lastTurn }: TopicInfo): TopicChange[] {
  const changes: TopicChange[] = []
  // A card holds only the last turn's ending, so an earlier turn's reason is unknown.
  if (was?.turn && was.turn !== turn && was.turn !== lastTurn?.id) {
    changes.push({ type: 'turnEnded', turn: was.turn })
  }
  if (lastTurn && lastTurn.id !== was?.lastTurn?.id) {
    if (lastTurn.id !== was?.turn) changes.push({ type: 'turnStarted', turn: lastTurn.id })
    changes.push({ type: 'turnEnded', turn: lastTurn.id, reason: lastTurn.reason })
  }
  if (turn && turn !== was?.turn) changes.push({ type: 'turnStarted', turn })
  return changes
}

function goalChanges(was: TopicInfo | undefined, { goal }: TopicInfo): TopicChange[] {
  if (!goal || (was?.goal?.id === goal.id && stateOf(was.goal) === stateOf(goal))) return []
  if (goal.result !== undefined) return [{ type: 'goalAchieved', text: goal.result }]
  return goal.gaveUp ? [{ type: 'goalGivenUp', reason: goal.gaveUp }] : []
}

function runChanges(was: TopicInfo | undefined, { progress }: TopicInfo): TopicChange[] {
  const state = progress?.state
  const hasEnded = state && state !== 'running' && state !== was?.progress?.state
  return hasEnded ? [{ type: 'runEnded', state }] : []
}

function runnerEvents(
  before: WorkspaceSnapshot,
  { runners, topics }: WorkspaceSnapshot,
): RunnerEvent[] {
  const wasOnline = new Set(before.runners.flatMap(({ id, online }) => (online ? [id] : [])))
  return runners
    .filter(({ id, online }) => online !== wasOnline.has(id))
    .map(({ id, name, online }) => ({
      type: online ? 'runnerOnline' : 'runnerOffline',
      runner: id,
      name,
      busy: topics.filter(({ runner, turn }) => runner === id && turn).map((topic) => topic.id),
    }))
}
