import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import { type Arrangement, arrangeTopics } from '../../../shared/client/workspace/arrange.ts'
import { findRunner } from '../../../shared/client/workspace/find-runner.ts'
import {
  isArchived,
  type RunnerInfo,
  type TopicInfo,
  withOwnCard,
} from '../../../shared/client/workspace/workspace-view.ts'
import { GitSummary } from '../../../shared/features/git/state.ts'
import { type StartOptions, startTopic } from '../../../shared/features/start/client.ts'
import { resolvePath } from '../../home/home.ts'
import { expandTilde } from '../../system/files/tilde.ts'
import type { Context } from '../action.ts'
import { noteCaution } from '../agent-list.ts'
import { type ConnectedTopic, withClient, withTopic } from '../connection.ts'
import { accepted, RUNNER_OFFLINE } from '../delivery.ts'
import { promptText } from '../prompt-text.ts'
import { shortId } from '../terminal/text.ts'
import {
  groupedTables,
  howToAnswer,
  howToPrompt,
  type TopicView,
  topicDetails,
  topicJson,
  topicTable,
} from '../topic-view.ts'

/** A topic's folder, here and in pharo-agentic-browser: the title, then part of the id. */
const TOPIC_FOLDER = /^(.+)-[0-9a-f]{8}$/

export async function newTopic(
  context: Context,
  { dir, prompt: text, runner: name, ...fields }: StartOptions,
): Promise<void> {
  const prompt = text && (await promptText(text))
  await withClient(context, async (client) => {
    const runner = chooseRunner(client, name)
    const place = dir && locateDir(client, runner.id, dir)
    const isNewFolder =
      place &&
      runner.id === client.device.id &&
      !existsSync(resolve(runner.root, expandTilde(place)))
    const options = { ...fields, runner: runner.id, dir: place, prompt }
    const { info, sent } = await startTopic(client, options)
    if (sent) await accepted(sent)
    printTopic(context, viewOf(client, info))
    noteCaution(context, client, info)
    if (context.out.json) return
    if (isNewFolder && info.dir)
      context.out.note(`There was no folder ${place}, so it is a new one.`)
    context.out.note(nextStep(info, runner, sent !== undefined))
  })
}

export function chooseRunner(client: RelayClient, name: string | undefined): RunnerInfo {
  const runners = client.runners.peek()
  const own = runners.find(({ id }) => id === client.device.id)
  return own && name === undefined ? own : findRunner(runners, name)
}

function nextStep({ id, agent }: TopicInfo, { agents }: RunnerInfo, isPrompted: boolean): string {
  const missing = agents.find(({ name, installed }) => name === agent && !installed)
  const howToFollow = `The prompt is sent. Follow it with \`pharo-relay log ${shortId(id)} --follow\`.`
  if (!missing) return isPrompted ? howToFollow : howToPrompt(id)
  if (missing.download) return `${missing.label} is not installed. ${missing.download}`
  const how = missing.install ? ` with \`${missing.install}\`` : ''
  return `${missing.label} is not installed. Install it${how}, or change the agent with \`pharo-relay topic agent\`.`
}

async function howToBegin(client: RelayClient): Promise<string> {
  const first = 'No topics yet. Try `pharo-relay topic new --title Tour --agent tour`.'
  const own = client.runners.peek().find(({ id, online }) => online && id === client.device.id)
  const left = own ? await unusedTopicFolders(client, own.id, own.root).catch(() => []) : []
  if (left.length === 0) return first
  return `${first}\nThe root has folders of earlier topics. \`pharo-relay topic adopt --agent AGENT\` carries on in them.`
}

interface ListOptions extends Arrangement {
  readonly archived?: boolean
  readonly group?: boolean
}

export function listTopics(
  context: Context,
  { archived, group, ...arrangement }: ListOptions,
): Promise<void> {
  const { out } = context
  return withClient(context, async (client) => {
    const all = client.topics.peek()
    const matching = arrangeTopics(archived ? all.filter(isArchived) : all, arrangement)
    // Time alone must not hide a topic from a script, or from someone who asks for it by name.
    const showsArchived = archived || out.json || arrangement.filter
    const topics = matching
      .filter((info) => showsArchived || !isArchived(info))
      .map((info) => viewOf(client, info))
    const text = (group ? groupedTables : topicTable)(topics, out.paint)
    if (topics.length > 0) out.results(topics.map(topicJson), text)
    if (out.json) return
    if (all.length === 0) out.note(await howToBegin(client))
    else if (matching.length > topics.length)
      out.note(`${matching.length - topics.length} archived, which --archived lists.`)
    else if (archived && !all.some(isArchived)) out.note('No topic is archived.')
    else if (topics.length === 0)
      out.note('No topic matches. Leave out --filter and --status to see them all.')
    const isWaiting = topics.some((topic) => !topic.runnerOnline && !topic.runnerRevoked)
    if (isWaiting) out.note(`${RUNNER_OFFLINE}.`)
  })
}

export function showTopic(context: Context, name: string): Promise<void> {
  return withTopic(context, name, async (open) => {
    const { offer, usage } = open.topic.head.peek()
    const view = currentView(open)
    printTopic(context, { ...view, git: await currentGit(open.client, view), offer, usage })
  })
}

/** The card misses what was done in a terminal, so it serves only if the runner cannot say. */
async function currentGit(client: RelayClient, topic: TopicView): Promise<TopicView['git']> {
  if (!topic.git || !topic.runnerOnline) return topic.git
  return client.query(topic.runner, 'gitStatus', { topic: topic.id }).then(
    (status) => GitSummary.safeParse(status).data,
    () => topic.git,
  )
}

export function printTopic({ out }: Context, topic: TopicView): void {
  out.result(topicJson(topic), topicDetails(topic, out.paint))
  const [oldest] = topic.approvals
  if (oldest && !out.json) out.note(howToAnswer(topic.id, oldest))
}

export function currentView({ client, topic, info }: ConnectedTopic): TopicView {
  return viewOf(client, withOwnCard(info, topic.head.peek().card))
}

export function viewOf(client: RelayClient, info: TopicInfo): TopicView {
  const runners = client.runners.peek()
  const runner = runners.find(({ id }) => id === info.runner)
  const runnerName = runners.length > 1 ? runner?.name : undefined
  const runnerRevoked = client.isRunnerRevoked(info.runner)
  return { ...info, runnerOnline: runner?.online ?? false, runnerRevoked, runnerName }
}

/**
 * Makes a path absolute if it exists here or starts with `./`. The runner resolves others
 * in its root.
 */
export function locateDir(client: RelayClient, runner: string, dir: string): string {
  // With several runners, assume that another home's runner is on another computer.
  if (runner !== client.device.id && client.runners.peek().length > 1) return dir
  // The runner expands `~` to its own user's folder.
  if (dir.startsWith('~')) return dir
  const path = resolvePath(dir)
  return /^\.\.?([\\/]|$)/.test(dir) || existsSync(path) ? path : dir
}

/** The folders in a runner's root that were made for a topic, and that no topic here works in. */
export async function unusedTopicFolders(
  client: RelayClient,
  runner: string,
  root: string,
): Promise<{ title: string; dir: string }[]> {
  const { folders } = await client.query(runner, 'directories', { dir: root })
  const used = new Set(client.allTopics.peek().map(({ dir }) => dir))
  return folders.flatMap(({ name, path }) => {
    const title = titleOfFolder(name)
    return title === undefined || used.has(path) ? [] : [{ title, dir: path }]
  })
}

/** Undefined for a folder that was not made for a topic. */
export function titleOfFolder(name: string): string | undefined {
  const title = TOPIC_FOLDER.exec(name)?.[1]?.replace(/-+/g, ' ').trim()
  return title === '' ? name : title
}
