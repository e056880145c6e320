import type { Approval } from '../../../shared/protocol/entries.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { type Choice, optionFor } from '../../../shared/transcript/answers.ts'
import type { Context } from '../action.ts'
import { type ConnectedTopic, withTopic } from '../connection.ts'
import { handledByRunner, RUNNER_OFFLINE } from '../delivery.ts'
import { oneLine } from '../terminal/text.ts'

const TURN_START_MS = 5000

export function answerApproval(
  context: Context,
  name: string,
  choice: Choice,
  options: { approval?: string },
): Promise<void> {
  const { out } = context
  return withTopic(context, name, async (open) => {
    const approval = findApproval(open.topic.head.peek().approvals ?? [], options.approval)
    const option = optionFor(approval, choice)
    if (!option) {
      const offered = approval.options.map(({ label }) => label).join(', ')
      throw new Problem('invalid', `This approval has no "${choice}". It offers: ${offered}.`)
    }
    const taken = await handledByRunner(open, open.topic.answer(approval.id, option.id))
    const text = oneLine(`${approval.title}: ${option.label}`)
    out.result({ approval: approval.id, option: option.id, taken }, text)
    if (!taken) out.note(`${RUNNER_OFFLINE}; the answer waits at the relay.`)
  })
}

export function cancelTurn(context: Context, name: string): Promise<void> {
  const { out } = context
  return withTopic(context, name, async (open) => {
    await letQueuedTurnStart(open)
    const turn = open.topic.head.peek().card?.turn
    const taken = await handledByRunner(open, open.topic.cancel())
    out.result({ turn, taken }, taken ? 'Cancelled.' : '')
    if (!taken) out.note(`${RUNNER_OFFLINE}; the cancel waits at the relay.`)
  })
}

function findApproval(open: readonly Approval[], wanted: string | undefined): Approval {
  const found = wanted === undefined ? open[0] : open.find(({ id }) => id === wanted)
  if (found) return found
  if (open.length === 0) {
    throw new Problem('notFound', 'This topic has no open approval, so there is nothing to answer.')
  }
  const choices = open.map(({ id, title }) => `${id} (${title})`).join(', ')
  throw new Problem('notFound', `Approval "${wanted}" is not open. Use one of: ${choices}.`)
}

/** `send` returns just before its turn starts, and a `cancel` right after it means that turn. */
async function letQueuedTurnStart({ client, topic }: ConnectedTopic): Promise<void> {
  const isSettled = (): boolean =>
    topic.head.value.card?.turn !== undefined ||
    topic.pending.value.every(({ state }) => state === 'refused') ||
    !client.isRunnerOnline(topic.runner)
  await topic.until(isSettled, AbortSignal.timeout(TURN_START_MS)).catch(() => {})
}
