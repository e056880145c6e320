import { Problem } from '../../shared/protocol/problem.ts'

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
  if (version === steps.length) return undefined
  storage.transactionSync(() => {
    for (const step of steps.slice(version)) storage.sql.exec(step)
    storage.kv.put('version', steps.length)
  })
  return undefined
}

export function newerData(): Problem {
  return new Problem('version', 'A newer relay wrote this data. Update the relay to open it.')
}
