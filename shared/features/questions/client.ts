import type { Sent } from '../../client/topic/command-sender.ts'
import type { TopicClient } from '../../client/topic/topic-client.ts'
import type { Approval, FormValues } from '../../protocol/entries.ts'
import { Problem } from '../../protocol/problem.ts'
import { checkAnswer } from './check.ts'
import { ACCEPT, fieldsOf, questionOf } from './schema.ts'

/** Throws, and sends nothing, if the values do not fit the form. The runner checks them again. */
export function answerQuestion(topic: TopicClient, approval: Approval, values: FormValues): Sent {
  const question = questionOf(approval)
  if (!question) throw new Problem('invalid', 'That approval has no form. Pick one of its options.')
  checkAnswer(fieldsOf(question), values)
  return topic.answer(approval.id, ACCEPT, values)
}
