import { signal } from '@preact/signals'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import type { StorageUse } from '../../../shared/features/storage/schema.ts'
import { isNearlyFull, storageUse } from '../../../shared/features/storage/usage.ts'

/** What the relay last said that it stores. The dialog keeps it current for the warning. */
export const knownUse = signal<(StorageUse & { readonly at: number }) | undefined>(undefined)

export async function refreshUse(client: RelayClient): Promise<void> {
  knownUse.value = { ...(await storageUse(client)), at: Date.now() }
}

/** Undefined while there is room enough. */
export function toneOf(use: StorageUse): 'warning' | 'danger' | undefined {
  if (use.limit !== null && use.bytes >= use.limit) return 'danger'
  return isNearlyFull(use) ? 'warning' : undefined
}
