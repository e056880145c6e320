import { constants, openAsBlob } from 'node:fs'
import { access, readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { freeName } from '../../../shared/attachments/file-names.ts'
import { describeSize } from '../../../shared/attachments/size.ts'
import type { Sent } from '../../../shared/client/topic/command-sender.ts'
import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { goalIsAchieved } from '../../../shared/features/goals/client.ts'
import {
  afterReset,
  limitResetOf,
  schedulePrompt,
} from '../../../shared/features/schedule/client.ts'
import { describeTime, parseFutureTime } from '../../../shared/features/schedule/time.ts'
import type { Attachment } from '../../../shared/protocol/attachment.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { describeEnding } from '../../../shared/transcript/describe.ts'
import { expandTilde } from '../../system/files/tilde.ts'
import { type Context, EXIT_INTERRUPTED } from '../action.ts'
import { type ConnectedTopic, withTopic } from '../connection.ts'
import { accepted, handledByRunner, RUNNER_OFFLINE } from '../delivery.ts'
import { promptText } from '../prompt-text.ts'
import type { Output } from '../terminal/output.ts'
import { oneLine, shortId } from '../terminal/text.ts'
import { hasFailed, watchTurn } from '../transcript/watch-turn.ts'

interface Flags {
  readonly wait?: boolean
  readonly now?: boolean
  readonly attach?: string[]
  readonly at?: string
}

const CLEAR_LINE = '\r\x1b[K'

interface LocalFile {
  readonly name: string
  readonly data: Blob
}

export async function send(
  context: Context,
  name: string,
  text: string,
  { wait = false, now, attach = [], at }: Flags,
): Promise<void> {
  const { out } = context
  const files = await openFiles(attach)
  const prompt = await promptText(text)
  const deliver = async (open: ConnectedTopic): Promise<void> => {
    const { client, topic, info } = open
    if (topic.head.peek().card?.status === 'goalAchieved') throw goalIsAchieved()
    const time = at === undefined ? undefined : timeFor(topic, at)
    const attachments = await uploadFiles(open, files, out)
    if (time !== undefined) return sendLater(open, { text: prompt, attachments }, time, out)
    const isBusy = topic.head.peek().card?.turn !== undefined
    const sent = topic.prompt(prompt, { attachments, now })
    await accepted(sent)
    if (!wait) out.result({ topic: topic.id, turn: sent.id }, `Sent to ${oneLine(info.title)}.`)
    if (!client.isRunnerOnline(topic.runner)) out.note(`${RUNNER_OFFLINE}; the prompt waits.`)
    else if (isBusy)
      out.note(now ? 'Stopping the turn under way.' : 'The prompt waits for the turn under way.')
    if (!now && topic.head.peek().approvals?.length) {
      const remedy = `pharo-relay answer ${shortId(topic.id)} allow`
      out.note(
        `This is a prompt, and does not answer the open approval. Use \`${remedy}\` or \`deny\`.`,
      )
    }
    if (wait) await waitForTurn(open, sent, out)
  }
  await withTopic(context, name, deliver, { waitOutOutages: wait })
}

function timeFor(topic: TopicClient, text: string): number {
  if (text !== 'reset') return parseFutureTime(text, Date.now())
  const reset = limitResetOf(topic.head.peek())
  if (reset !== undefined) return afterReset(reset)
  throw new Problem(
    'notFound',
    'The last turn did not end on a usage limit that names its reset. Give a time.',
  )
}

async function sendLater(
  open: ConnectedTopic,
  { text, attachments }: { text: string; attachments: Attachment[] },
  at: number,
  out: Output,
): Promise<void> {
  const sent = schedulePrompt(open.topic, text, at, attachments)
  const taken = await handledByRunner(open, sent)
  const result = { topic: open.topic.id, turn: sent.turn, at: new Date(at).toISOString(), taken }
  out.result(result, `Scheduled for ${describeTime(at)} in ${oneLine(open.info.title)}.`)
  if (!taken) out.note(`${RUNNER_OFFLINE}; it must be running by then.`)
}

async function waitForTurn(
  { client, topic }: ConnectedTopic,
  sent: Sent,
  out: Output,
): Promise<void> {
  process.once('SIGINT', () => {
    out.note(`\nThe turn goes on. Stop it with \`pharo-relay cancel ${shortId(topic.id)}\`.`)
    process.exit(EXIT_INTERRUPTED)
  })
  await sent.settled
  const stopWatching = client.runners.subscribe(() => {
    const isKnown = client.state.peek().phase === 'online'
    if (isKnown && !client.isRunnerOnline(topic.runner)) out.note(`\n${RUNNER_OFFLINE}.`)
  })
  const end = await watchTurn(topic, sent.id, out).finally(stopWatching)
  const reset = limitResetOf(topic.head.peek())
  if (reset !== undefined) {
    const command = `pharo-relay send ${shortId(topic.id)} "Go on" --at reset`
    out.note(`The usage limit resets on ${describeTime(reset)}. To go on then: \`${command}\``)
  }
  if (hasFailed(end)) throw new Problem('failed', describeEnding(end.reason, end.detail))
}

/** Fails before anything is sent if one of them cannot be read. */
async function openFiles(paths: readonly string[]): Promise<LocalFile[]> {
  const files: LocalFile[] = []
  for (const path of new Set(paths.map(expandTilde))) {
    files.push({ name: freeName(basename(path), files), data: await openFile(path) })
  }
  return files
}

async function uploadFiles(
  { client, topic }: ConnectedTopic,
  files: readonly LocalFile[],
  out: Output,
): Promise<Attachment[]> {
  const maxTextBytes = client.runners
    .peek()
    .find(({ id }) => id === topic.runner)?.maxAttachmentSize
  const attachments: Attachment[] = []
  for (const { name, data } of files) {
    const onProgress = (share: number): void =>
      showProgress(`Uploading ${oneLine(name)}: ${Math.round(share * 100)}%`)
    const attachment = await topic
      .attach(name, data, { maxTextBytes, onProgress })
      .finally(() => showProgress(''))
    if (attachment.cutFrom !== undefined) out.note(`${name} was ${describeSize(attachment)}.`)
    attachments.push(attachment)
  }
  return attachments
}

async function openFile(path: string): Promise<Blob> {
  try {
    await access(path, constants.R_OK)
    // A pipe, as from `<(git diff)`, has no size to read up to.
    return (await stat(path)).isFile() ? await openAsBlob(path) : new Blob([await readFile(path)])
  } catch (cause) {
    const remedy = 'Give the path of a file that you may read.'
    throw new Problem('invalid', `Cannot attach ${path}: ${messageOf(cause)}. ${remedy}`, { cause })
  }
}

function showProgress(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + line)
}
