// An agent's question travels as an approval that has a `question`. So it is delivered, notified
// and closed as any approval is, and a device of 0.1.0 shows it as one.
import * as z from 'zod/mini'
import type { Approval } from '../../protocol/entries.ts'

/** The option that answers a question. */
export const ACCEPT = 'accept'

const Choice = z.object({
  value: z.string(),
  label: z.string(),
  description: z.optional(z.string()),
  /** Code or a sketch that shows what the choice leads to. */
  preview: z.optional(z.string()),
})
export type Choice = z.infer<typeof Choice>

const common = {
  name: z.string(),
  label: z.string(),
  description: z.optional(z.string()),
  required: z.boolean(),
}

/** Bounds a number's value, a text's length, or how many choices are picked. */
const bounds = { min: z.optional(z.number()), max: z.optional(z.number()) }

const Field = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('text'),
    ...common,
    ...bounds,
    pattern: z.optional(z.string()),
    format: z.optional(z.enum(['email', 'uri', 'date', 'date-time'])),
    default: z.optional(z.string()),
  }),
  z.object({
    type: z.enum(['number', 'integer']),
    ...common,
    ...bounds,
    default: z.optional(z.number()),
  }),
  z.object({ type: z.literal('boolean'), ...common, default: z.optional(z.boolean()) }),
  z.object({
    type: z.literal('oneOf'),
    ...common,
    choices: z.array(Choice),
    default: z.optional(z.string()),
  }),
  z.object({
    type: z.literal('anyOf'),
    ...common,
    ...bounds,
    choices: z.array(Choice),
    default: z.optional(z.array(z.string())),
  }),
])
export type Field = z.infer<typeof Field>

const Question = z.discriminatedUnion('mode', [
  z.object({ mode: z.literal('form'), message: z.string(), fields: z.array(Field) }),
  z.object({
    mode: z.literal('url'),
    message: z.string(),
    url: z.string().check(z.regex(/^https?:\/\//)),
  }),
])
export type Question = z.infer<typeof Question>

/** Undefined for a plain approval, and for a kind of question that this version does not know. */
export function questionOf(approval: Approval): Question | undefined {
  return Question.safeParse(approval.question).data
}

export function fieldsOf(question: Question): Field[] {
  return question.mode === 'form' ? question.fields : []
}
