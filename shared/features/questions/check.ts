import type { FormValue, FormValues } from '../../protocol/entries.ts'
import { Problem } from '../../protocol/problem.ts'
import { toUtf8 } from '../../support/bytes.ts'
import type { Field } from './schema.ts'

type TextField = Extract<Field, { type: 'text' }>

/** Bounds a question, and also its answer. Twelve open ones must fit in a row at the relay. */
export const QUESTION_BYTES = 32 * 1024

const TIME = /^T([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$/i

const FORMATS: Record<NonNullable<TextField['format']>, [string, (text: string) => boolean]> = {
  email: ['an email address', (text) => /^[^\s@]+@[^\s@]+$/.test(text)],
  uri: ['a whole address, such as https://pharo.org', (text) => /^[a-z][\w+.-]*:\S+$/i.test(text)],
  date: ['a date, such as 2030-12-31', isDate],
  'date-time': [
    'a time, such as 2030-12-31T17:00:00Z',
    (text) => isDate(text.slice(0, 10)) && TIME.test(text.slice(10)),
  ],
}

export function isTooLarge(value: object): boolean {
  return toUtf8(JSON.stringify(value)).length > QUESTION_BYTES
}

/** Throws a Problem that names each value which the form does not allow. */
export function checkAnswer(fields: readonly Field[], values: FormValues): void {
  if (isTooLarge(values)) {
    const limit = `${QUESTION_BYTES / 1024} kB`
    throw new Problem('tooLarge', `An answer can be at most ${limit}. Put the rest in a file.`)
  }
  const given = new Map(Object.entries(values))
  const faults = fields.flatMap((field) => {
    const fault = faultIn(field, given.get(field.name))
    given.delete(field.name)
    return fault ? [`"${field.label}" ${fault}.`] : []
  })
  for (const name of given.keys()) faults.push(`The question has no field "${name}".`)
  if (faults.length > 0) throw new Problem('invalid', faults.join(' '))
}

/** What is wrong with a value, in words that follow the field's label. */
export function faultIn(field: Field, value: FormValue | undefined): string | undefined {
  if (value === undefined) return field.required ? 'needs an answer' : undefined
  switch (field.type) {
    case 'text':
      return typeof value === 'string' ? faultInText(field, value) : 'must be text'
    case 'number':
    case 'integer':
      if (typeof value !== 'number' || !Number.isFinite(value)) return 'must be a number'
      if (field.type === 'integer' && !Number.isSafeInteger(value)) return 'must be a whole number'
      return outOfBounds(field, value, (bound) => `must be ${bound}`)
    case 'boolean':
      return typeof value === 'boolean' ? undefined : 'must be yes or no'
    case 'oneOf':
    case 'anyOf': {
      const offered = field.choices.map((choice) => choice.value)
      const isOffered = (pick: FormValue): boolean => offered.some((each) => each === pick)
      const list = offered.map((each) => `"${each}"`).join(', ')
      if (field.type === 'oneOf') return isOffered(value) ? undefined : `must be one of ${list}`
      if (!Array.isArray(value) || !value.every(isOffered)) return `must be a list from ${list}`
      if (new Set(value).size < value.length) return 'must not repeat a choice'
      return outOfBounds(field, value.length, (bound) => `needs ${bound} of its choices`)
    }
  }
}

function faultInText(field: TextField, text: string): string | undefined {
  if (field.format) {
    const [description, matches] = FORMATS[field.format]
    if (!matches(text)) return `must be ${description}`
  }
  if (field.pattern && !matchesPattern(text, field.pattern)) return `must match ${field.pattern}`
  return outOfBounds(field, [...text].length, (bound) => `must have ${bound} characters`)
}

function outOfBounds(
  { min, max }: { min?: number; max?: number },
  amount: number,
  word: (bound: string) => string,
): string | undefined {
  if (min !== undefined && amount < min) return word(`at least ${min}`)
  if (max !== undefined && amount > max) return word(`at most ${max}`)
  return undefined
}

function matchesPattern(text: string, pattern: string): boolean {
  try {
    return new RegExp(pattern, 'u').test(text)
  } catch {
    // A pattern in another dialect is left to the agent, or nobody could answer.
    return true
  }
}

/** `Date` takes 30 February for a day in March, so the date must also print as it was given. */
function isDate(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true
}
