import * as z from 'zod/mini'
import { GIVE_UP_REASONS, type Goal, stateOf } from '../../../shared/features/goals/schema.ts'
import type { Approval, EndReason, EntryOf } from '../../../shared/protocol/entries.ts'
import type { AlertText } from '../../../shared/protocol/push.ts'
import { toUtf8 } from '../../../shared/support/bytes.ts'
import { neutralise } from '../../../shared/support/inert.ts'
import { excerpt, parseJson } from '../../../shared/support/text.ts'
import { optionFor } from '../../../shared/transcript/answers.ts'

/** An alert without its runner and title, which the topic adds. */
export type AlertContent = Omit<AlertText, 'runner' | 'title'>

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

/**
 * Phones and desktops cut a notification short without telling the page. This much fits in three
 * lines.
 */
const VISIBLE_CHARS = 80

const Fields = z.record(z.string(), z.unknown())

/** Fields in which a model says why it wants to act. They change nothing of what runs. */
const EXPLANATIONS = ['description', 'justification']

/** Gemini CLI sends no input. It titles a shell command with the command, and adds this. */
const GEMINI_DIRECTORY = /^\[current working directory [^\n]*\]/

interface Preview {
  readonly text: string
  /** True if the text shows everything that will run, and fits in a notification. */
  readonly isWhole: boolean
}

export function approvalAlert(approval: Approval): AlertContent {
  if (approval.question) return { kind: 'approval', text: approval.title, isQuestion: true }
  const idOf = (choice: 'allow' | 'deny'): string | undefined => {
    const id = optionFor(approval, choice)?.id
    return id && toUtf8(JSON.stringify(id)).length <= OPTION_BYTES ? id : undefined
  }
  const { text, isWhole } = previewOf(approval)
  const allow = isWhole ? idOf('allow') : undefined
  return { kind: 'approval', text, answer: { approval: approval.id, allow, deny: idOf('deny') } }
}

/** Nothing for a turn that a person cancelled, or that the runner will follow with another. */
export function turnEndAlert(
  { reason, detail }: EntryOf<'turnEnd'>,
  goal: Goal | undefined,
  reply: string,
): AlertContent | undefined {
  if (reason === 'cancelled') return undefined
  if (goal?.result !== undefined) return { kind: 'goalAchieved', text: goal.result || goal.text }
  const goesOn = goal && stateOf(goal) === 'active'
  if (goesOn && (reason === 'done' || reason === 'limit')) return undefined
  const failure = FAILURES[reason]
  if (failure) return { kind: 'turnFailed', text: detail || failure }
  return { kind: 'turnEnded', text: reply || 'The agent has finished.' }
}

export function goalFailedAlert({ gaveUp }: Goal): AlertContent | undefined {
  if (!gaveUp || gaveUp === 'cancelled') return undefined
  return { kind: 'turnFailed', text: `The goal is not achieved. ${GIVE_UP_REASONS[gaveUp]}` }
}

export function fitAlert(content: AlertContent, title: string): Omit<AlertText, 'runner'> {
  return {
    ...content,
    title: excerpt(neutralise(title), TITLE_CHARS),
    text: excerpt(neutralise(content.text), TEXT_CHARS),
  }
}

/**
 * What a notification says of an approval. The model may write the title, so the input comes first.
 */
function previewOf({ title, input, content }: Approval): Preview {
  const notes = content.flatMap((part) => (part.type === 'text' ? [part.body] : []))
  const isCut = [input, ...notes].some((body) => body?.whole)
  if (isCut || notes.length < content.length) return { text: title, isWhole: false }

  const noted = notes.map(({ text }) => text)
  if (input) return fit(describeInput(title, input.text, noted))
  const isCommand = noted.length === 1 && noted.every((note) => GEMINI_DIRECTORY.test(note))
  return isCommand ? fit(title) : { text: title, isWhole: false }
}

function describeInput(title: string, input: string, notes: string[]): string {
  const fields = Fields.safeParse(parseJson(input)).data
  if (!fields) return [title, input, ...notes].join(' · ')
  const { command } = fields
  const lead = typeof command === 'string' ? command : title
  const explanations = lead === command ? EXPLANATIONS.filter((name) => name in fields) : []
  // Copilot sends its command twice, the second time as a list.
  const repeatsLead = (value: unknown): boolean => [value].flat().every((each) => each === lead)
  const details = Object.entries(fields)
    .filter(
      ([name, value]) => !explanations.includes(name) && !(lead === command && repeatsLead(value)),
    )
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
  const otherNotes = notes.filter((note) => !explanations.some((name) => fields[name] === note))
  return [lead, ...details, ...otherNotes].join(' · ')
}

/** Text that loses its line breaks no longer says what will run. */
function fit(text: string): Preview {
  return { text, isWhole: excerpt(neutralise(text), VISIBLE_CHARS) === text.trim() }
}
