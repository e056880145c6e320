import { messageOf, Problem, ProblemData } from '../../shared/protocol/problem.ts'
import { quotaInError } from '../../shared/protocol/quota.ts'

/** The platform's messages for temporary failures. An error's flags do not survive every call. */
const TEMPORARY = /Durable Object.*\breset\b|Network connection lost|SQLITE_(BUSY|IOERR)/

/** The free plan's error for a full account, and SQLite's for a full object or a full disk. */
const FULL = [
  {
    error: /Exceeded allowed bytes stored/i,
    cause: "The relay's storage is full: Cloudflare's free plan has no more.",
    otherwise: 'upgrade the plan',
  },
  {
    error: /\bSQLITE_FULL\b/,
    cause: "The relay's storage is full: a topic is at its limit, or the disk is.",
    otherwise: "free space on a local relay's disk",
  },
]

/** Turns any exception into a Problem, and logs those that point to a bug or to damaged data. */
export function asProblem(error: unknown): Problem {
  const message = messageOf(error)
  // Looked for first, since an object of an older relay may have passed it on as a Problem.
  const known = fullInError(message) ?? quotaInError(message) ?? thrownProblem(error)
  if (known) return known
  if (isTemporary(error)) {
    return new Problem(
      'storage',
      `The relay cannot save just now (${message}). It will be retried.`,
    )
  }
  const kind = kindOf(error)
  console.error([`Unexpected ${kind} in the relay`, ...framesOf(error)].join('\n'))
  const remedy = 'If it goes on, update the relay, or report the stack in its log.'
  // Clients of 0.1.0 keep and resend a command under this code, and would drop it under a new one.
  return new Problem('storage', `The relay failed unexpectedly (${kind}). ${remedy}`, {
    unexpected: true,
  })
}

/** False if a full store or a daily limit refused `write`. For writes that their caller can spare. */
export function tryWrite(write: () => void): boolean {
  try {
    write()
    return true
  } catch (error) {
    rethrowUnlessQuota(error)
    return false
  }
}

export function rethrowUnlessQuota(error: unknown): void {
  const problem = asProblem(error)
  if (problem.code !== 'quota') throw problem
}

/** For a failure that has no caller to report to. */
export function logIfUnexpected(error: unknown): void {
  asProblem(error)
}

/**
 * Makes every public method of an object throw only Problems. An exception must be logged inside
 * the object, because its stack does not reach the caller and an alarm has no caller.
 */
export function catchFailures({ prototype }: { prototype: object }): void {
  const refuse = (error: unknown): never => {
    throw asProblem(error)
  }
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (name === 'constructor' || typeof value !== 'function') continue
    Object.defineProperty(prototype, name, {
      value(this: object, ...args: unknown[]): unknown {
        try {
          const result: unknown = value.apply(this, args)
          return result instanceof Promise ? result.catch(refuse) : result
        } catch (error) {
          return refuse(error)
        }
      },
    })
  }
}

/** It is a `quota`, since clients keep what that refuses, and say why. */
function fullInError(message: string): Problem | undefined {
  const full = FULL.find(({ error }) => error.test(message))
  if (!full) return undefined
  const remedy = `Run \`pharo-relay storage offload\`, or ${full.otherwise}.`
  return new Problem('quota', `${full.cause} ${remedy} Prompts and replies wait until then.`)
}

/** A Problem that another object threw arrives as a plain Error with the same fields. */
function thrownProblem(error: unknown): Problem | undefined {
  if (error instanceof Problem) return error
  const data =
    error instanceof Error && error.name === 'Problem' && ProblemData.safeParse(error).data
  return data ? Problem.from(data) : undefined
}

function isTemporary(error: unknown): boolean {
  if (!(error instanceof Error)) return false
  const { retryable, overloaded, message }: Error & { retryable?: true; overloaded?: true } = error
  return Boolean(retryable || overloaded) || TEMPORARY.test(message)
}

function kindOf(error: unknown): string {
  if (!(error instanceof Error)) return 'exception'
  return /\bSQLITE_[A-Z_]+/.exec(error.message)?.[0] ?? error.name
}

/** The stack without the message, which may quote what a device sent. */
function framesOf(error: unknown): string[] {
  if (!(error instanceof Error)) return []
  const lines = (error.stack ?? '').replace(error.message, '').split('\n')
  return lines.filter((line) => line.startsWith('    at '))
}
