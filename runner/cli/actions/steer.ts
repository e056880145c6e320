import type { Sent } from '../../../shared/client/topic/command-sender.ts'
import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { answerQuestion } from '../../../shared/features/questions/client.ts'
import { summariseAnswer } from '../../../shared/features/questions/describe.ts'
import { ACCEPT, fieldsOf, questionOf } from '../../../shared/features/questions/schema.ts'
import type { Approval } from '../../../shared/protocol/entries.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { type Choice, optionFor } from '../../../shared/transcript/answers.ts'
import type { Context } from '../action.ts'
import { type ConnectedTopic, withTopic } from '../connection.ts'
import { handledByRunner, RUNNER_OFFLINE } from '../delivery.ts'
import type { Output } from '../terminal/output.ts'
import { canAsk } from '../terminal/question.ts'
import { oneLine } from '../terminal/text.ts'
import {
  askFields,
  howToAnswerQuestion,
  questionText,
  valuesFromFlags,
} from '../transcript/question.ts'

const TURN_START_MS = 5000

export function answerApproval(
  context: Context,
  name: string,
  choice: Choice | undefined,
  { approval: wanted, field: flags }: { approval?: string; field?: string[] },
): Promise<void> {
  const { out } = context
  if (choice && flags) throw new Problem('invalid', `Give either "${choice}" or --field, not both.`)
  return withTopic(context, name, async (open) => {
    const { topic } = open
    const approvals = topic.head.peek().approvals ?? []
    const oldestQuestion = flags && approvals.find(({ question }) => question)
    const approval = findApproval(approvals, wanted ?? oldestQuestion?.id)
    const { option, label, sent } = await sendAnswer(topic, approval, { choice, flags }, out)
    const taken = await handledByRunner(open, sent)
    out.result({ approval: approval.id, option, taken }, oneLine(`${approval.title}: ${label}`))
    if (!taken) out.note(`${RUNNER_OFFLINE}; the answer waits at the relay.`)
  })
}

async function sendAnswer(
  topic: TopicClient,
  approval: Approval,
  { choice, flags }: { choice: Choice | undefined; flags: string[] | undefined },
  out: Output,
): Promise<{ option: string; label: string; sent: Sent }> {
  const option = choice && optionFor(approval, choice)
  if (option) {
    return { option: option.id, label: option.label, sent: topic.answer(approval.id, option.id) }
  }
  const question = questionOf(approval)
  if (!question) {
    const offered = approval.options.map(({ label }) => label).join(', ')
    const cause = choice ? `This approval has no "${choice}".` : 'Give allow, always or deny.'
    throw new Problem('invalid', `${cause} It offers: ${offered}.`)
  }
  const fields = fieldsOf(question)
  let values = flags && valuesFromFlags(fields, flags)
  if (!values && fields.length > 0 && canAsk() && !out.json) {
    values = await askFields(question, out, new AbortController().signal)
  }
  if (!values) {
    if (!out.json) process.stderr.write(`${questionText(question, out.paintAside)}\n`)
    throw new Problem('invalid', `Nothing was sent. ${howToAnswerQuestion(topic.id, question)}`)
  }
  const sent = answerQuestion(topic, approval, values)
  return { option: ACCEPT, label: summariseAnswer(fields, values), sent }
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
