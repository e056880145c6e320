import * as z from 'zod/mini'
import type { Approval } from '../../../shared/protocol/entries.ts'
import { neutralise } from '../../../shared/support/inert.ts'
import { excerpt, parseJson } from '../../../shared/support/text.ts'

/** A system cuts a notification short without telling the page. This much fits in three lines. */
const VISIBLE_CHARS = 80

const Fields = z.record(z.string(), z.unknown())

/** Fields in which a model says why it wants to act. They change nothing of what runs. */
const EXPLANATIONS = ['description', 'justification']

/** Gemini CLI sends no input. It titles a shell command with the command, and adds this. */
const GEMINI_DIRECTORY = /^\[current working directory [^\n]*\]/

interface Preview {
  readonly text: string
  /** The text holds all of what will run, and a notification can show it. */
  readonly isWhole: boolean
}

/** What a notification says of an approval. A title may be the model's own words, so input leads. */
export function previewOf({ title, input, content }: Approval): Preview {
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
