import { Readable, Writable } from 'node:stream'
import { MessageTooLargeError, ndJsonStream, type Stream } from '@agentclientprotocol/sdk'
import type { SupervisedProcess } from './processes/supervised-process.ts'

const MAX_LINE_MIB = 32

export function messagesOf({ stdin, stdout }: SupervisedProcess): Stream {
  const maxMessageBytes = MAX_LINE_MIB * 1024 * 1024
  return ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout), { maxMessageBytes })
}

/** Completes a sentence about the agent, if a line of its own is what closed its connection. */
export function overrunIn({ reason }: AbortSignal): string | undefined {
  if (!(reason instanceof MessageTooLargeError)) return undefined
  return `wrote a line of more than ${MAX_LINE_MIB} MiB and was stopped`
}
