import * as z from 'zod/mini'
import { LIMITS } from './limits.ts'

/** Ids end up in paths and object names, so their alphabet is narrow. */
export const Id = z.string().check(z.regex(/^[\w-]{1,64}$/))

export const Count = z.int().check(z.nonnegative())

export const Title = z.string().check(z.trim(), z.minLength(1), z.maxLength(LIMITS.titleChars))

/** `<epoch>.<base64 of nonce and ciphertext>`: all that the relay sees of any content. */
export const Sealed = z.string().check(z.maxLength(LIMITS.sealedChars))
export type Sealed = z.infer<typeof Sealed>

export function epochOf(sealed: Sealed): number {
  return Number.parseInt(sealed, 10)
}

/** A person's device, named inside the seal so that the relay cannot misattribute an act. */
export const Author = z.object({ id: Id, name: z.string() })
export type Author = z.infer<typeof Author>

/** Keeps the members that parse, so that an older reader skips what a newer writer added. */
export function knownOf<T>(schema: z.ZodMiniType<T>, values: readonly unknown[]): T[] {
  const known: T[] = []
  for (const value of values) {
    const parsed = schema.safeParse(value)
    if (parsed.success) known.push(parsed.data)
  }
  return known
}
