import type { Sent } from '../../../shared/client/topic/command-sender.ts'
import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { answerQuestion } from '../../../shared/features/questions/client.ts'
import { fieldsOf, questionOf } from '../../../shared/features/questions/schema.ts'
import type { Approval, FormValues } from '../../../shared/protocol/entries.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import { optionFor, parseTypedAnswer } from '../../../shared/transcript/answers.ts'
import type { ItemOf } from '../../../shared/transcript/items.ts'
import type { Output, Paint } from '../terminal/output.ts'
import { discardTypeAhead, typedLines } from '../terminal/question.ts'
import { oneLine } from '../terminal/text.ts'
import { howToAnswer } from '../topic-view.ts'
import { approvalText, itemText } from './lines.ts'
import { askFields, howToAnswerQuestion, questionText } from './question.ts'

/** Asks one approval on the terminal, until it is answered here or closes elsewhere. */
export async function askApproval(
  topic: TopicClient,
  approval: Approval,
  out: Output,
): Promise<void> {
  const { bold, yellow } = out.paintAside
  const closed = new AbortController()
  const stopWatching = topic.head.subscribe(({ approvals = [] }) => {
    if (!approvals.some(({ id }) => id === approval.id)) closed.abort()
  })
  const stopWatchingLink = topic.state.subscribe(({ phase }) => {
    if (phase === 'ended') closed.abort()
  })
  try {
    const question = questionOf(approval)
    if (question && fieldsOf(question).length > 0) {
      const values = await askFields(question, out, closed.signal)
      const answer = async (given: FormValues): Promise<unknown> =>
        answerQuestion(topic, approval, given).settled
      if (values) answer(values).catch((error) => out.note(messageOf(error)))
      else if (!closed.signal.aborted) out.note(howToAnswerQuestion(topic.id, question))
      return
    }
    const details = await approvalText(approval, (body) => topic.readBody(body), out.paintAside)
    const options = approval.options.map(
      ({ label }, index) => `${bold(index + 1)} ${oneLine(label)}`,
    )
    await discardTypeAhead()
    process.stderr.write(`${details}\n  ${options.join('   ')}\n`)
    for await (const line of typedLines(yellow('  Number, yes or no: '), closed.signal)) {
      const sent = sendAnswer(topic, approval, line)
      if (!sent) {
        out.note('That was not taken as an answer, and nothing was sent.')
        continue
      }
      sent.settled.catch((error) => out.note(messageOf(error)))
      return
    }
  } finally {
    stopWatching()
    stopWatchingLink()
  }
}

/** For a command that has no terminal to ask on: what is asked, and how to answer it. */
export function approvalReminder(topic: string, item: ItemOf<'approval'>, paint: Paint): string {
  const question = questionOf(item.approval)
  if (!question) return `${itemText(item, paint)}\n${howToAnswer(topic)}`
  return `${questionText(question, paint)}\n${howToAnswerQuestion(topic, question)}`
}

/** Undefined for anything that is not clearly an answer, which is then asked for again. */
function sendAnswer(topic: TopicClient, approval: Approval, line: string): Sent | undefined {
  const numbered = /^\s*\d+\s*$/.test(line) ? approval.options[Number(line) - 1] : undefined
  if (numbered) return topic.answer(approval.id, numbered.id)
  const typed = parseTypedAnswer(line)
  return typed && optionFor(approval, typed.choice) && topic.reply(line, approval).answer
}
