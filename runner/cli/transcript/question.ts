// An agent's question on the command line: filled in from `--field`, or typed field by field.
import { faultIn } from '../../../shared/features/questions/check.ts'
import {
  describeField,
  describeQuestion,
  isNumbered,
} from '../../../shared/features/questions/describe.ts'
import {
  type Choice,
  type Field,
  fieldsOf,
  type Question,
} from '../../../shared/features/questions/schema.ts'
import type { FormValue, FormValues } from '../../../shared/protocol/entries.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { parseTypedAnswer } from '../../../shared/transcript/answers.ts'
import type { Output, Paint } from '../terminal/output.ts'
import { discardTypeAhead, typedLines } from '../terminal/question.ts'
import { indent, neutralise, oneLine, shortId } from '../terminal/text.ts'

export function questionText(question: Question, paint: Paint): string {
  const details = indent(neutralise(describeQuestion(question)), '  ')
  return `${headingOf(question, paint)}\n${details}`.trimEnd()
}

export function howToAnswerQuestion(topic: string, question: Question): string {
  const command = `pharo-relay answer ${shortId(topic)}`
  if (question.mode === 'url') return `Open the link, and run \`${command} allow\`, or \`deny\`.`
  const answer = question.fields.length > 0 ? '--field NAME=VALUE' : 'allow'
  return `Answer with \`${command} ${answer}\`, or decline with \`${command} deny\`.`
}

/** Reads each `NAME=VALUE`. A field that is not named takes its default, if it has one. */
export function valuesFromFlags(fields: readonly Field[], flags: readonly string[]): FormValues {
  const texts = new Map<Field, string[]>()
  for (const flag of flags) {
    const [field, text] = splitFlag(fields, flag)
    if (texts.has(field) && field.type !== 'anyOf') {
      throw new Problem('invalid', `"${field.label}" takes one value. Give it once.`)
    }
    texts.set(field, [...(texts.get(field) ?? []), text])
  }
  return Object.fromEntries(
    fields.flatMap((field) => {
      const given = texts.get(field)
      const value = given ? parseValue(field, given) : field.default
      return value === undefined ? [] : [[field.name, value]]
    }),
  )
}

/** Asks for each field until its value fits. Undefined if the question closed, or at Ctrl-D. */
export async function askFields(
  question: Question,
  out: Output,
  closed: AbortSignal,
): Promise<FormValues | undefined> {
  const paint = out.paintAside
  const values = new Map<string, FormValue>()
  await discardTypeAhead()
  process.stderr.write(`${headingOf(question, paint)}\n`)
  for (const field of fieldsOf(question)) {
    if (closed.aborted) return undefined
    process.stderr.write(`${indent(neutralise(describeField(field)), '  ')}\n`)
    const answer = await askField(field, out, closed)
    if (!answer) return undefined
    if (answer.value !== undefined) values.set(field.name, answer.value)
  }
  return Object.fromEntries(values)
}

async function askField(
  field: Field,
  out: Output,
  closed: AbortSignal,
): Promise<{ value: FormValue | undefined } | undefined> {
  for await (const line of typedLines(out.paintAside.yellow('  Answer: '), closed)) {
    const value = line.trim() === '' ? field.default : parseValue(field, [line])
    const fault = faultIn(field, value)
    if (!fault) return { value }
    out.note(oneLine(`"${field.label}" ${fault}.`))
  }
  return undefined
}

function headingOf({ message }: Question, { yellow, bold }: Paint): string {
  return `${yellow('?')} ${bold(neutralise(message))}`
}

/** A field goes by its name, or by its label if no other has that label. */
function splitFlag(fields: readonly Field[], flag: string): [Field, string] {
  const startsWith = (name: string): boolean => flag.startsWith(`${name}=`)
  const named = fields.find(({ name }) => startsWith(name))
  if (named) return [named, flag.slice(named.name.length + 1)]
  const [labelled, other] = fields.filter(({ label }) => startsWith(label))
  if (labelled && !other) return [labelled, flag.slice(labelled.label.length + 1)]
  const names = fields.map(({ name }) => name).join(', ')
  const remedy = names ? `Give NAME=VALUE, with one of: ${names}.` : 'This question has none.'
  throw new Problem('invalid', `"${flag}" does not name one field. ${remedy}`)
}

/** Text that is no value of the field's type stays text, so that the check says what is wrong. */
function parseValue(field: Field, texts: readonly string[]): FormValue {
  const [text = ''] = texts
  switch (field.type) {
    case 'text':
      return text
    case 'number':
    case 'integer':
      return text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : text
    case 'boolean': {
      const typed = parseTypedAnswer(text.replace(/^true$/i, 'yes').replace(/^false$/i, 'no'))
      return typed && !typed.prompt ? typed.choice !== 'deny' : text
    }
    case 'oneOf':
      return findChoice(field.choices, text) ?? text
    case 'anyOf': {
      const pick = (each: string): string => findChoice(field.choices, each) ?? each
      const picks = texts.flatMap(
        (each) => findChoice(field.choices, each) ?? each.split(',').map(pick),
      )
      return [...new Set(picks)]
    }
  }
}

/** By its value, its label, or its number in the list. */
function findChoice(choices: readonly Choice[], text: string): string | undefined {
  const typed = text.trim().toLowerCase()
  const found =
    choices.find(({ value }) => value === text) ??
    choices.find(({ label }) => label.toLowerCase() === typed) ??
    (isNumbered(choices) ? choices[Number(typed) - 1] : undefined)
  return found?.value
}
