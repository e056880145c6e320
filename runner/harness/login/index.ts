import type { FindAccess, ProviderName } from './contract.ts'

export type { Access, FindAccess, ProviderName } from './contract.ts'

export interface AccessOptions {
  /** The home's directory. */
  readonly home: string
  readonly env?: NodeJS.ProcessEnv
  readonly fetch?: typeof fetch
}

const VARIABLES: Record<ProviderName, string> = {
  openai: 'OPENAI_API_KEY',
  anthropic: 'ANTHROPIC_API_KEY',
  compatible: 'OPENAI_API_KEY',
}

export function accessIn({ env = process.env, fetch: send = fetch }: AccessOptions): FindAccess {
  return async (provider) => {
    const key = env[VARIABLES[provider]]?.trim()
    if (!key) return undefined
    return {
      kind: 'key',
      fetch: (input, init) => {
        const headers = new Headers(init?.headers)
        if (provider === 'anthropic') headers.set('x-api-key', key)
        else headers.set('authorization', `Bearer ${key}`)
        return send(input, { ...init, headers, redirect: 'error' })
      },
    }
  }
}
