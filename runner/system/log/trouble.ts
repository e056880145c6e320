import { constants } from 'node:os'
import { messageOf, type ProblemCode } from '../../../shared/protocol/problem.ts'

/** The parts of an error that are safe to log. Each value comes from a fixed list in this file. */
export interface LoggedError {
  readonly code?: ProblemCode
  readonly about?: string
  readonly errno?: string
}

const CODES: readonly ProblemCode[] = [
  'invalid',
  'unauthorized',
  'forbidden',
  'notFound',
  'conflict',
  'expired',
  'tooLarge',
  'offline',
  'staleEpoch',
  'version',
  'storage',
  'failed',
]

/**
 * Only these phrases are logged, since the rest of a message may quote a path, a title or a file.
 */
const PHRASES = [
  'Cannot write the journal',
  'Cannot shorten a journal',
  'Cannot prepare a review',
  'Cannot forget a deleted topic',
  'Cannot keep this computer awake',
  'Search will miss some text',
  'The PharoRelay package is not loaded',
  'A change in the image was not handled',
  "image's server listens on every interface",
  'A newer runner has connected',
  'This device was removed',
  'The relay cannot be reached',
  'The relay did not start',
  'The relay has moved',
  'workerd, stopped',
  'is already running',
  'is in use',
  'is damaged',
  'ab-settings.json',
  'mcp.json',
]

const ERRNOS = [...Object.keys(constants.errno), 'ENOTFOUND', 'EAI_AGAIN']

export function troubleOf(error: unknown): LoggedError {
  const { code, cause }: { code?: unknown; cause?: unknown } = error instanceof Error ? error : {}
  const message = messageOf(error)
  const words = new Set(`${message} ${messageOf(cause)}`.split(/\W+/))
  return {
    code: CODES.find((known) => known === code),
    about: PHRASES.find((phrase) => message.includes(phrase)),
    errno: ERRNOS.find((name) => words.has(name)),
  }
}
