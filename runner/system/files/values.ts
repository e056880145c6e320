// Schemas for values as people type them. Each message completes "<field> …".
import * as z from 'zod/mini'

/** Three decimals are left out: "1.800" is as likely to mean 1800. */
const DECIMAL = /^\s*\+?\d+(\.(\d{1,2}|\d{4,}))?\s*$/

function numberIn(text: string): number | string {
  return DECIMAL.test(text) ? Number(text) : text
}

function fromText<T>(read: (text: string) => unknown, schema: z.ZodMiniType<T>): z.ZodMiniType<T> {
  return z.pipe(
    z.transform((value: unknown) => (typeof value === 'string' ? read(value) : value)),
    schema,
  )
}

/** Zero or more, with or without quotes. */
export function amountOf(unit: string): z.ZodMiniType<number> {
  const rule = `must be a number of ${unit}, 0 or more`
  return fromText(numberIn, z.number(rule).check(z.nonnegative(rule)))
}

/** A whole number, with or without quotes. */
export function countOf(unit: string, least: number): z.ZodMiniType<number> {
  const rule = `must be a whole number of ${unit}, ${least} or more`
  return fromText(numberIn, z.int(rule).check(z.gte(least, rule)))
}

const PORT_RULE = 'must be a port, from 0 to 65535'
export const Port = fromText(
  numberIn,
  z.int(PORT_RULE).check(z.gte(0, PORT_RULE), z.lte(65_535, PORT_RULE)),
)

/** One of some snake_case words, in any case. */
export function oneOf<const Word extends string>(words: readonly Word[]): z.ZodMiniType<Word> {
  return fromText(
    (text) => text.trim().toLowerCase().replace(/[ -]/g, '_'),
    z.enum(words, `must be one of ${words.join(', ')}`),
  )
}

const FLAGS = new Map([
  ['true', true],
  ['false', false],
])

/** With or without quotes, in any case. */
export const Flag = fromText(
  (text) => FLAGS.get(text.trim().toLowerCase()) ?? text,
  z.boolean('must be true or false'),
)

/** Names are typed again and shown in terminals, so nothing in them may be invisible. */
export const Name = z.string('must be text').check(
  z.overwrite((text: string) => text.replace(/\s+/g, ' ').trim()),
  z.regex(/^\P{Cc}+$/u, 'must be a name of visible characters'),
)

/** One short line, which may be empty. */
export const Line = z
  .string('must be text')
  .check(
    z.trim(),
    z.regex(/^\P{Cc}{0,500}$/u, 'must be one line of at most 500 visible characters'),
  )

/** An argument or a variable's value, where a port or a flag is often left unquoted. */
export const Word = z.pipe(
  z.union([z.string(), z.number(), z.boolean()], 'must be text'),
  z.transform(String),
)

/** An absent or null value stands for `fallback`. */
export function orDefault<T>(schema: z.ZodMiniType<T>, fallback: T): z.ZodMiniType<T> {
  return z.pipe(
    z.nullish(schema),
    z.transform((value) => value ?? fallback),
  )
}
