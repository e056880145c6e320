import type { FormValue, FormValues } from '../../protocol/entries.ts'
import type { Choice, Field, Question } from './schema.ts'

const BLANK = 'Left blank'

/** What a question has besides its message, as plain text. Fields are named as `--field` takes them. */
export function describeQuestion(question: Question): string {
  return question.mode === 'url' ? question.url : question.fields.map(describeField).join('\n')
}

export function describeField(field: Field): string {
  const { name, label, description, required } = field
  const notes = [
    label !== name && name,
    required ? 'required' : 'optional',
    field.type === 'anyOf' && 'one or more',
    field.type === 'boolean' && 'yes or no',
    field.default !== undefined && `default: ${describeValue(field, field.default)}`,
  ]
  const heading = `${label} (${notes.filter(Boolean).join(', ')})`
  const choices = ('choices' in field ? field.choices : []).map((choice, index, all) => {
    const mark = isNumbered(all) ? `${index + 1}.` : '-'
    const line = withDescription(`  ${mark} ${choice.label}`, choice.description)
    return choice.preview ? `${line}\n${choice.preview.replace(/^/gm, '     ')}` : line
  })
  return [withDescription(heading, description), ...choices].join('\n')
}

/** Choices that are numbers themselves get none, since a typed number could then mean two. */
export function isNumbered(choices: readonly Choice[]): boolean {
  return !choices.some(({ value, label }) => /^\d+$/.test(value) || /^\d+$/.test(label))
}

export function summariseAnswer(fields: readonly Field[], values: FormValues): string {
  return (
    answersTo(fields, values)
      .map(({ text }) => text)
      .join('; ') || BLANK
  )
}

export function describeAnswer(fields: readonly Field[], values: FormValues): string {
  return (
    answersTo(fields, values)
      .map(({ label, text }) => `→ ${label}: ${text}`)
      .join('\n') || BLANK
  )
}

/** Each field that was filled in, with its value as the form showed it. */
function answersTo(
  fields: readonly Field[],
  values: FormValues,
): { label: string; text: string }[] {
  const given = new Map(Object.entries(values))
  return fields.flatMap((field) => {
    const value = given.get(field.name)
    return value === undefined ? [] : [{ label: field.label, text: describeValue(field, value) }]
  })
}

function describeValue(field: Field, value: FormValue): string {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No'
  const choices = 'choices' in field ? field.choices : []
  return [value]
    .flat()
    .map((each) => choices.find((choice) => choice.value === each)?.label ?? each)
    .join(', ')
}

function withDescription(text: string, description: string | undefined): string {
  return description ? `${text}: ${description}` : text
}
