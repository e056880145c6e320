import { GIVE_UP_REASONS, type Goal, stateOf } from '../../../shared/features/goals/schema.ts'
import type { Approval, EndReason, EntryOf } from '../../../shared/protocol/entries.ts'
import type { AlertText } from '../../../shared/protocol/push.ts'
import { toUtf8 } from '../../../shared/support/bytes.ts'
import { neutralise } from '../../../shared/support/inert.ts'
import { excerpt } from '../../../shared/support/text.ts'
import { optionFor } from '../../../shared/transcript/answers.ts'
import { previewOf } from './preview.ts'

/** An alert, less what its topic knows. */
export type News = Omit<AlertText, 'runner' | 'title'>

// JSON can spend six bytes on a character, and even then the sealed whole must fit a push.
const TITLE_CHARS = 80
export const TEXT_CHARS = 200
const OPTION_BYTES = 128

const FAILURES: Partial<Record<EndReason, string>> = {
  failed: 'The agent failed.',
  refused: 'The agent refused to go on.',
  limit: 'The agent reached a limit.',
  interrupted: 'The runner stopped.',
}

export function approvalNews(approval: Approval): News {
  const idOf = (choice: 'allow' | 'deny'): string | undefined => {
    const id = optionFor(approval, choice)?.id
    return id && toUtf8(JSON.stringify(id)).length <= OPTION_BYTES ? id : undefined
  }
  const { text, isWhole } = previewOf(approval)
  const allow = isWhole ? idOf('allow') : undefined
  return { kind: 'approval', text, answer: { approval: approval.id, allow, deny: idOf('deny') } }
}

/** Nothing for a turn that a person cancelled, or that the runner will follow with another. */
export function endingNews(
  { reason, detail }: EntryOf<'turnEnd'>,
  goal: Goal | undefined,
  reply: string,
): News | undefined {
  if (reason === 'cancelled') return undefined
  if (goal?.result !== undefined) return { kind: 'goalAchieved', text: goal.result || goal.text }
  const goesOn = goal && stateOf(goal) === 'active'
  if (goesOn && (reason === 'done' || reason === 'limit')) return undefined
  const failure = FAILURES[reason]
  if (failure) return { kind: 'turnFailed', text: detail || failure }
  return { kind: 'turnEnded', text: reply || 'The agent has finished.' }
}

export function givingUpNews({ gaveUp }: Goal): News | undefined {
  if (!gaveUp || gaveUp === 'cancelled') return undefined
  return { kind: 'turnFailed', text: `The goal is not achieved. ${GIVE_UP_REASONS[gaveUp]}` }
}

export function fitted(news: News, title: string): Omit<AlertText, 'runner'> {
  return {
    ...news,
    title: excerpt(neutralise(title), TITLE_CHARS),
    text: excerpt(neutralise(news.text), TEXT_CHARS),
  }
}
