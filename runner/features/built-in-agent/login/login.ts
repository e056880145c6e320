import * as z from 'zod/mini'
import type { ProviderName } from './types.ts'

export const PROVIDERS: readonly ProviderName[] = ['openai', 'anthropic', 'compatible']

/** What a header can carry. `Headers` would quote any other value in its error. */
export const Secret = z.string().check(z.regex(/^[!-~]+$/))

const KeyLogin = z.object({
  kind: z.literal('key'),
  key: Secret,
  /** The only server that it may be sent to, if the provider's name does not imply one. */
  origin: z.optional(z.string()),
})

const AccountLogin = z.object({
  kind: z.literal('account'),
  /** Kept with the tokens, so that a change of settings cannot send them elsewhere. */
  issuer: z.string(),
  clientId: z.string(),
  accessToken: Secret,
  refreshToken: Secret,
  expiresAt: z.number(),
  accountId: Secret,
})
export type AccountLogin = z.infer<typeof AccountLogin>

export const Login = z.discriminatedUnion('kind', [KeyLogin, AccountLogin])
export type Login = z.infer<typeof Login>
