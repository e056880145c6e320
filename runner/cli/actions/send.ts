import type { Sent } from '../../../shared/client/topic/command-sender.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { describeEnding } from '../../../shared/transcript/describe.ts'
import { type Context, EXIT_INTERRUPTED } from '../action.ts'
import { openFiles, uploadFiles } from '../attach.ts'
import { type OpenTopic, withTopic } from '../connection.ts'
import { accepted, RUNNER_OFFLINE } from '../delivery.ts'
import { promptText } from '../prompt-text.ts'
import type { Output } from '../terminal/output.ts'
import { oneLine, shortId } from '../terminal/text.ts'
import { hasFailed, watchTurn } from '../transcript/watch-turn.ts'

interface Flags {
  readonly wait?: boolean
  readonly now?: boolean
  readonly attach?: string[]
}

export async function send(
  context: Context,
  name: string,
  text: string,
  { wait = false, now, attach = [] }: Flags,
): Promise<void> {
  const { out } = context
  const files = await openFiles(attach)
  const prompt = await promptText(text)
  const deliver = async (open: OpenTopic): Promise<void> => {
    const { client, topic, info } = open
    const attachments = await uploadFiles(open, files, out)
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
  await withTopic(context, name, deliver, { patient: wait })
}

async function waitForTurn({ client, topic }: OpenTopic, sent: Sent, out: Output): Promise<void> {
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
  if (hasFailed(end)) throw new Problem('failed', describeEnding(end.reason, end.detail))
}
