export type ProviderName = 'openai' | 'anthropic' | 'compatible'

/** The means to call a provider, without the secret itself. */
export interface Access {
  /** An OpenAI account is served by another address than a key is. */
  readonly kind: 'key' | 'account'
  /** Sets the credentials on each request. After a 401 it renews once and sends once more. */
  readonly fetch: typeof fetch
}

/** Undefined where there is neither a login nor a key in the environment. */
export type FindAccess = (provider: ProviderName) => Promise<Access | undefined>
