import * as z from 'zod/mini'
import { Problem } from '../../../../shared/protocol/problem.ts'
import { parseJson } from '../../../../shared/support/text.ts'
import type { Provider } from './provider.ts'

const LONGEST_QUOTE = 400
const SHORTEST_KEY = 6
const LIKE_A_SECRET = /\bBearer\s+\S+|\bsk-[\w*.-]+|\beyJ[\w.-]+|\w{32,}/g

const Said = z.union([
  z.string(),
  z.pipe(
    z.object({ message: z.string() }),
    z.transform(({ message }) => message),
  ),
])
/** OpenRouter's own message is only "Provider returned error". */
const Relayed = z.object({ metadata: z.object({ raw: z.unknown() }) })
const Wrapped = z.object({ error: z.optional(z.unknown()), detail: z.optional(z.unknown()) })

/** What an answer with an error status means for the user. */
export function refusal(provider: Provider, response: Response, body: unknown): Problem {
  const { label, loginRemedy } = provider
  const { status } = response
  const problem = (code: Problem['code'], cause: string, remedy: string): Problem =>
    new Problem(code, `${label} ${cause} (${status})${quote(body)}. ${remedy}`)
  // Not quoted, since this is where servers repeat the key.
  if (status === 401) {
    return new Problem('unauthorized', `${label} refused the credentials (401). ${loginRemedy}`)
  }
  if (status === 403) return problem('forbidden', 'denied access', loginRemedy)
  if (status === 404) {
    const remedy = "Check the model's name, and the address, which for most servers ends in /v1."
    return problem('notFound', 'has no such model or path', remedy)
  }
  if (status === 402 || status === 429) {
    const seconds = Number(response.headers.get('retry-after'))
    const when = seconds > 0 ? `in ${Math.ceil(seconds)} s` : 'later'
    const remedy = `Try again ${when}, or check your plan's limits.`
    return problem('quota', 'is limiting requests', remedy)
  }
  if (status >= 500) return problem('failed', 'failed', 'Try again, or choose another model.')
  const remedy = 'If the conversation is too long, use /compact. Else choose another model.'
  return problem('invalid', 'refused the request', remedy)
}

/** Only the error's code is shown: its message may hold a header, or a proxy's password. */
export function providerUnreachable({ label }: Provider, url: string, error: unknown): Problem {
  const { origin } = new URL(url)
  const causes = causesOf(error)
  if (causes.some(({ message }) => message === 'unexpected redirect')) {
    const remedy = 'Credentials never follow one, so give the final address.'
    return new Problem('failed', `${label} at ${origin} answered with a redirect. ${remedy}`)
  }
  const code = causes.map((cause) => 'code' in cause && cause.code).findLast(isText)
  const remedy = 'Check that it is running, the network, and HTTPS_PROXY if you need one.'
  const cause = `${label} cannot be reached at ${origin}${code ? ` (${code})` : ''}.`
  return new Problem('offline', `${cause} ${remedy}`)
}

export function incomplete({ label }: Provider, error?: unknown): Problem {
  const cause = `${label} broke off its reply${quote(error)}.`
  return new Problem('failed', `${cause} Nothing of that reply was run. Try again.`)
}

export function tooLong({ label }: Provider): Problem {
  const cause = `${label} cut its reply at the model's limit, so nothing of it was run.`
  return new Problem('tooLarge', `${cause} Ask for less at a time, or use /compact.`)
}

export function endless({ label }: Provider, mebibytes: number): Problem {
  const cause = `${label} sent more than ${mebibytes} MiB in one reply, so nothing of it was run.`
  return new Problem('tooLarge', `${cause} Try again, or choose another model.`)
}

/** A Problem of ours, which the library may have wrapped in an error of its own. */
export function problemIn(error: unknown): Problem | undefined {
  return causesOf(error).find((cause) => cause instanceof Problem)
}

function quote(body: unknown): string {
  const words = withoutSecrets(wordsIn(body) ?? '').replace(/\s+/g, ' ')
  const shown = words.trim().slice(0, LONGEST_QUOTE).replace(/\.$/, '')
  return shown ? `: ${shown}` : ''
}

function withoutSecrets(words: string): string {
  // A local server's key may have any form, but a short one such as "none" is only a placeholder.
  const key = process.env.OPENAI_API_KEY?.trim() ?? ''
  const rest = key.length >= SHORTEST_KEY ? words.replaceAll(key, '[hidden]') : words
  return rest.replace(LIKE_A_SECRET, '[hidden]')
}

function wordsIn(body: unknown): string | undefined {
  const raw = Relayed.safeParse(body).data?.metadata.raw
  if (typeof raw === 'string' && raw) return wordsIn(parseJson(raw)) ?? raw
  if (raw) return wordsIn(raw) ?? JSON.stringify(raw)
  const said = Said.safeParse(body)
  if (said.success) return said.data
  const wrapped = Wrapped.safeParse(body)
  return wrapped.success ? wordsIn(wrapped.data.error ?? wrapped.data.detail) : undefined
}

function causesOf(error: unknown): Error[] {
  return error instanceof Error ? [error, ...causesOf(error.cause)] : []
}

function isText(value: unknown): value is string {
  return typeof value === 'string'
}
