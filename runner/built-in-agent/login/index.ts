export { type AccessOptions, accessIn } from './access.ts'
export type { Access, FindAccess, ProviderName } from './types.ts'
