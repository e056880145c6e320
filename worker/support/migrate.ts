import { Problem } from '../../shared/protocol/problem.ts'

/**
 * A step that changes no table, only what may be stored in them. It is applied at the first such
 * write and not on opening, so a relay that is full or past its quota can still be read.
 */
export const NEW_USE = ''

/**
 * Brings an object's tables up to date; their version is the number of steps applied. Returns a
 * Problem, having changed nothing, where a newer relay wrote them.
 */
export function migrate(
  storage: DurableObjectStorage,
  steps: readonly string[],
): Problem | undefined {
  const version = storage.kv.get<number>('version') ?? 0
  if (version > steps.length) return newerData()
  const changes = steps.slice(version).filter((step) => step !== NEW_USE)
  if (changes.length === 0) return undefined
  storage.transactionSync(() => {
    for (const step of changes) storage.sql.exec(step)
    storage.kv.put('version', steps.length)
  })
  return undefined
}

/** Call it before writing what an older relay would misread, so that it refuses the data instead. */
export function raiseVersion({ kv }: DurableObjectStorage, steps: readonly string[]): void {
  if (kv.get('version') !== steps.length) kv.put('version', steps.length)
}

export function newerData(): Problem {
  return new Problem('version', 'A newer relay wrote this data. Update the relay to open it.')
}
