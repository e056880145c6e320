import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { removeFile, writePrivateJson } from '../../../system/files/private.ts'
import type { Vault } from './vault.ts'

/** A login that waits for the browser. It is a file, so that another process can call it off. */
export interface LoginAttempt {
  isCancelled(): boolean
  end(): Promise<void>
}

export async function beginAttempt(vault: Vault): Promise<LoginAttempt> {
  const path = `${attemptPrefix(vault)}${randomUUID()}`
  await vault.locked(() => writePrivateJson(path, {}))
  return { isCancelled: () => !existsSync(path), end: () => removeFile(path) }
}

/** Call it under the vault's lock. */
export async function cancelAttempts(vault: Vault): Promise<void> {
  const folder = dirname(vault.path)
  for (const name of await readdir(folder)) {
    const path = join(folder, name)
    if (path.startsWith(attemptPrefix(vault))) await removeFile(path)
  }
}

function attemptPrefix(vault: Vault): string {
  return `${vault.path}.attempt-`
}
