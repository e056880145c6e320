import {
  type Failure,
  failureOf,
  isUnread,
  lastLineOf,
} from '../../shared/client/workspace/attention.ts'
import {
  isArchived,
  needsHuman,
  type TopicInfo,
} from '../../shared/client/workspace/workspace-view.ts'
import { describeGit } from '../../shared/features/git/summary.ts'
import { describeCheck, GIVE_UP_REASONS } from '../../shared/features/goals/schema.ts'
import { DEFAULT_IMAGE } from '../../shared/features/images/schema.ts'
import {
  describePlace,
  groupByProject,
  headingOf,
  projectOf,
} from '../../shared/features/inbox/projects.ts'
import { describeUsage } from '../../shared/protocol/describe-usage.ts'
import type { Head } from '../../shared/protocol/head.ts'
import type { Status } from '../../shared/protocol/status.ts'
import { excerpt } from '../../shared/support/text.ts'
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

const FAILURES: Record<Failure, string> = {
  failed: 'failed',
  interrupted: 'interrupted',
  refused: 'refused',
  limit: 'hit a limit',
  gaveUp: 'gave up',
}

const LAST_LINE_CHARS = 40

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
    git: topic.git,
    ...inboxJson(topic),
    session: topic.session,
    handedOver: topic.handedOver,
    ...sessionJson(topic),
  }
}

function inboxJson(topic: TopicView): object {
  const { lastTurn, updatedAt, pinned = false } = topic
  // A turn that ended under 0.1.0 has no time of its own.
  const at = lastTurn?.at ?? updatedAt
  return {
    lastTurn: lastTurn && { reason: lastTurn.reason, at },
    failure: failureOf(topic),
    lastLine: lastLineOf(topic),
    project: projectOf(topic)?.dir,
    unread: isUnread(topic),
    pinned,
    archived: isArchived(topic),
  }
}

const COLUMNS: Record<string, (topic: TopicView, paint: Paint) => string> = {
  ID: ({ id }) => shortId(id),
  STATUS: statusOf,
  AGENT: agentOf,
  UPDATED: ({ updatedAt }) => ago(updatedAt),
  PROJECT: (topic) => oneLine(describePlace(topic)),
  MARKS: marksOf,
  TITLE: (topic, { dim }) => {
    const line = oneLine(excerpt(lastLineOf(topic) ?? '', LAST_LINE_CHARS))
    return oneLine(topic.title) + (line && dim(` · ${line}`))
  },
}

/** Leaves out the columns that would be empty. */
export function topicTable(topics: readonly TopicView[], paint: Paint): string {
  const columns = Object.entries(COLUMNS).filter(([, cell]) =>
    topics.some((topic) => cell(topic, paint)),
  )
  const rows = topics.map((topic) => columns.map(([, cell]) => cell(topic, paint)))
  return table([columns.map(([heading]) => paint.dim(heading)), ...rows])
}

export function groupedTables(topics: readonly TopicView[], paint: Paint): string {
  const groups = groupByProject(topics)
  const sections = groups.map((group) => {
    const heading = paint.bold(oneLine(headingOf(group, groups)))
    return `${heading}\n${indent(topicTable(group.topics, paint), '  ')}`
  })
  return sections.join('\n\n')
}

export function topicDetails(topic: TopicView, paint: Paint): string {
  const facts: [string, string][] = [
    ['Id', topic.id],
    ['Status', statusOf(topic, paint)],
    ['Marks', marksOf(topic)],
    ['Last line', oneLine(lastLineOf(topic) ?? '')],
    ['Agent', agentOf(topic)],
    ...sessionFacts(topic),
    ['Session', oneLine(topic.session ?? '')],
    ['Folder', oneLine(topic.dir ?? '')],
    ['Branch', oneLine(topic.git ? describeGit(topic.git) : '')],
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
  if (needsHuman(topic)) return STATUSES.waitingForHuman(paint)
  if (topic.handedOver) return paint.dim('○ in a terminal')
  const failure = failureOf(topic)
  return failure ? paint.red(`✗ ${FAILURES[failure]}`) : STATUSES[topic.status](paint)
}

function marksOf(topic: TopicView): string {
  const marks = [
    isUnread(topic) && 'unread',
    topic.pinned && 'pinned',
    isArchived(topic) && 'archived',
  ]
  return marks.filter(Boolean).join(', ')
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

export function howToAnswer(topic: string, { isQuestion }: { isQuestion?: boolean } = {}): string {
  if (isQuestion)
    return `See the question, and answer it, with \`pharo-relay answer ${shortId(topic)}\`.`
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
