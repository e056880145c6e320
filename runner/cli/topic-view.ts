import { needsHuman, type TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import { describeCheck, GIVE_UP_REASONS } from '../../shared/features/goals/schema.ts'
import { DEFAULT_IMAGE } from '../../shared/features/images/schema.ts'
import { describeUsage } from '../../shared/protocol/describe-usage.ts'
import type { Head } from '../../shared/protocol/head.ts'
import type { Status } from '../../shared/protocol/status.ts'
import type { Paint } from './terminal/output.ts'
import { table } from './terminal/table.ts'
import { ago, indent, oneLine, shortId } from './terminal/text.ts'

/** A topic and the state of its runner. */
export interface TopicView extends TopicInfo, SessionView {
  readonly runnerOnline: boolean
  readonly runnerRevoked?: boolean
  /** Set only if the workspace has several runners. */
  readonly runnerName?: string
}

const STATUSES: Record<Status, (paint: Paint) => string> = {
  initial: ({ dim }) => dim('○ new'),
  working: ({ cyan }) => cyan('● working'),
  waitingForHuman: ({ yellow }) => yellow('◆ needs you'),
  endTurn: () => '○ idle',
  goalAchieved: ({ green }) => green('✓ goal achieved'),
}

type SessionView = Pick<Head, 'offer' | 'usage'>

export function topicJson(topic: TopicView): object {
  const { id, title, status, dir = null, approvals, agent, packages, runnerOnline, goal } = topic
  return {
    id,
    title,
    status,
    dir,
    approvals,
    conflicts: topic.conflicts,
    agent,
    packages,
    image: topic.ownImage ?? topic.image,
    runner: topic.runner,
    runnerOnline,
    runnerRevoked: topic.runnerRevoked || undefined,
    goal,
    forkOf: topic.forkOf,
    ...sessionJson(topic),
  }
}

export function topicTable(topics: readonly TopicView[], paint: Paint): string {
  const rows = topics.map((topic) => [
    shortId(topic.id),
    statusOf(topic, paint),
    agentOf(topic),
    ago(topic.updatedAt),
    oneLine(topic.title),
  ])
  return table([['ID', 'STATUS', 'AGENT', 'UPDATED', 'TITLE'].map(paint.dim), ...rows])
}

export function topicDetails(topic: TopicView, paint: Paint): string {
  const facts: [string, string][] = [
    ['Id', topic.id],
    ['Status', statusOf(topic, paint)],
    ['Agent', agentOf(topic)],
    ...sessionFacts(topic),
    ['Folder', oneLine(topic.dir ?? '')],
    ['Image', oneLine(imageOf(topic))],
    ['Packages', oneLine(topic.packages.join(', '))],
    ['Fork of', oneLine(topic.forkOf?.title ?? '')],
    ...goalFacts(topic),
    ['Runner', topic.runnerOnline || topic.runnerRevoked ? '' : paint.yellow('offline')],
    ['Conflicts', conflictsOf(topic)],
    ...topic.approvals.map(({ id, title }): [string, string] => [
      'Asks',
      `${oneLine(title)} ${paint.dim(`(approval ${id})`)}`,
    ]),
  ]
  const rows = facts.flatMap(([label, value]) => (value ? [[paint.dim(label), value]] : []))
  return `${paint.bold(oneLine(topic.title))}\n${indent(table(rows), '  ')}`
}

function statusOf(topic: TopicView, paint: Paint): string {
  if (topic.runnerRevoked) return paint.dim('■ runner revoked')
  return STATUSES[needsHuman(topic) ? 'waitingForHuman' : topic.status](paint)
}

function imageOf({ image, ownImage }: TopicView): string {
  return ownImage ? `${ownImage}, a copy of ${image ?? DEFAULT_IMAGE}` : (image ?? '')
}

function conflictsOf({ id, conflicts }: TopicView): string {
  return conflicts ? `${conflicts}, which \`pharo-relay sync diff ${shortId(id)}\` shows` : ''
}

function goalFacts({ goal }: TopicView): [string, string][] {
  if (!goal) return []
  return [
    [goal.paused ? 'Goal (paused)' : 'Goal', oneLine(goal.text)],
    ['Check', oneLine(describeCheck(goal.check))],
    ['Given up', goal.gaveUp ? GIVE_UP_REASONS[goal.gaveUp] : ''],
    ['Result', oneLine(goal.result ?? '')],
  ]
}

export function howToAnswer(topic: string): string {
  return `Answer with \`pharo-relay answer ${shortId(topic)} allow|always|deny\`.`
}

export function howToPrompt(topic: string): string {
  return `Send it a prompt with \`pharo-relay send ${shortId(topic)} "TEXT" --wait\`.`
}

function agentOf({ agent, runnerName }: TopicView): string {
  return oneLine(runnerName ? `${agent} on ${runnerName}` : agent)
}

function sessionJson({ offer, usage }: SessionView): object {
  const { model, mode, effort } = offer ?? {}
  return { model: model?.current, mode: mode?.current, effort: effort?.current, usage }
}

function sessionFacts({ offer, usage }: SessionView): [string, string][] {
  const facts: [string, string | undefined][] = [
    ['Model', offer?.model?.current],
    ['Mode', offer?.mode?.current],
    ['Effort', offer?.effort?.current],
    ...describeUsage(usage),
  ]
  return facts.map(([label, value = '']) => [label, oneLine(value)])
}
