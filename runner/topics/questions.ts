import { checkAnswer } from '../../shared/features/questions/check.ts'
import {
  describeAnswer,
  describeQuestion,
  summariseAnswer,
} from '../../shared/features/questions/describe.ts'
import {
  ACCEPT,
  type Field,
  fieldsOf,
  type Question,
} from '../../shared/features/questions/schema.ts'
import type { ApprovalOption, FormValues } from '../../shared/protocol/entries.ts'
import type { QuestionReply } from '../agents/types.ts'
import type { Settings } from '../settings/index.ts'
import { AGENT_SOURCE, type Approvals, type FilledForm, TITLE_CHARS } from './approvals.ts'
import type { Recorder } from './channel/recorder.ts'

const DECLINE: ApprovalOption = { id: 'decline', label: 'Decline', kind: 'reject_once' }

/** Devices of 0.1.0 show this in place of the form. */
const CANNOT_FILL_IN =
  'This version cannot fill in a form.\nUpdate it, answer on another device, or decline.'

/** Puts an agent's question to the user's devices, as an approval, and gives the agent's reply. */
export async function askQuestion(
  { recorder, approvals }: { readonly recorder: Recorder; readonly approvals: Approvals },
  settings: Settings | undefined,
  question: Question,
  withdrawal: AbortSignal,
): Promise<QuestionReply> {
  const { message, mode } = question
  const fields = fieldsOf(question)
  const hasFields = fields.length > 0
  const label = mode === 'url' ? 'Opened' : 'Accept'
  const accept: ApprovalOption = { id: ACCEPT, label, kind: 'allow_once' }
  const texts = [message.length > TITLE_CHARS ? message : '', describeQuestion(question)]
  const { option, values } = await approvals.ask(
    {
      source: AGENT_SOURCE,
      title: message.trim() || 'The agent has a question.',
      input: hasFields ? CANNOT_FILL_IN : undefined,
      output: texts.filter(Boolean).map((text) => ({ type: 'text', text })),
      options: hasFields ? [DECLINE] : [accept, DECLINE],
      question,
      fillIn: hasFields ? (given) => fillIn(fields, given) : undefined,
      // No setting can answer for the user, so a timeout always declines.
      timeout: settings && { seconds: settings.aiPermissionWaitTimeoutSeconds, option: DECLINE },
    },
    withdrawal,
  )
  if (!option) return { action: 'cancel' }
  const content = mode === 'form' ? (values ?? {}) : undefined
  const reply: QuestionReply =
    option.id === ACCEPT ? { action: 'accept', content } : { action: 'decline' }
  // The answer reaches the disk before the agent, so that a crash cannot show it as unanswered.
  return recorder.commit().then(
    () => reply,
    () => ({ action: 'cancel' }),
  )
}

function fillIn(fields: readonly Field[], values: FormValues): FilledForm {
  checkAnswer(fields, values)
  return {
    option: { id: ACCEPT, label: summariseAnswer(fields, values), kind: 'allow_once' },
    text: describeAnswer(fields, values),
  }
}
