import { messageOf, Problem } from '../../../shared/protocol/problem.ts'

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof Error && 'code' in error && error.code === code
}

/** The result of `reading`, or undefined if `path` does not exist. */
export function unlessMissing<T>(path: string, reading: Promise<T>): Promise<T | undefined> {
  return reading.catch((cause) => {
    if (hasCode(cause, 'ENOENT')) return undefined
    throw storageProblem('read', path, cause)
  })
}

export function damaged(path: string): Problem {
  return new Problem('storage', `${path} is damaged. Restore it from a backup, or move it away.`)
}

export function storageProblem(verb: string, path: string, cause: unknown): Problem {
  const remedy = 'Check the path, its permissions and the free space on its disk.'
  return new Problem('storage', `Cannot ${verb} ${path} (${messageOf(cause)}). ${remedy}`, {
    cause,
  })
}
