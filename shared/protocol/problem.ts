import * as z from 'zod/mini'

export type ProblemCode =
  | 'invalid'
  | 'unauthorized'
  | 'forbidden'
  | 'notFound'
  | 'conflict'
  | 'expired'
  | 'tooLarge'
  | 'offline'
  | 'staleEpoch'
  | 'version'
  | 'storage'
  | 'quota'
  | 'failed'

/** `code` is any string on the wire, so that a newer peer can add codes. */
export const ProblemData = z.object({
  code: z.string(),
  message: z.string(),
  unexpected: z.optional(z.boolean()),
})
export type ProblemData = z.infer<typeof ProblemData>

/** A failure meant for the user: its message gives the cause and, where there is one, the remedy. */
export class Problem extends Error {
  override readonly name = 'Problem'
  readonly code: ProblemCode
  /** The relay hit a bug or damaged data, so waiting may not help. */
  readonly unexpected: boolean

  constructor(
    code: ProblemCode,
    message: string,
    options?: ErrorOptions & { unexpected?: boolean },
  ) {
    super(message, options)
    this.code = code
    this.unexpected = options?.unexpected ?? false
  }

  static from(data: ProblemData): Problem {
    return new Problem(data.code as ProblemCode, data.message, { unexpected: data.unexpected })
  }
}

export function isProblem(error: unknown, code: ProblemCode): error is Problem {
  return error instanceof Problem && error.code === code
}

export function revokedDevice(): Problem {
  const remedy = 'To use it again, pair it with a new link from one of your other devices.'
  return new Problem('unauthorized', `This device was removed from the workspace. ${remedy}`)
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function toProblemData(error: unknown): ProblemData {
  if (!(error instanceof Problem)) return { code: 'failed', message: messageOf(error) }
  const { code, message, unexpected } = error
  return { code, message, ...(unexpected && { unexpected }) }
}

/** Parses what came from outside, or throws a Problem that names the field at fault. */
export function parseOrRefuse<T>(schema: z.ZodMiniType<T>, value: unknown, what: string): T {
  const parsed = schema.safeParse(value)
  if (parsed.success) return parsed.data
  const [issue] = parsed.error.issues
  const field = issue?.path.length ? `"${issue.path.join('.')}" in ${what}` : what
  if (issue?.code === 'too_big') {
    throw new Problem(
      'tooLarge',
      `Too large: ${field} is past its limit of ${issue.maximum}. Send less.`,
    )
  }
  throw new Problem('invalid', `Cannot read ${field}. Check it, or update pharo-relay.`)
}
