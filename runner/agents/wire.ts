import { Readable, Writable } from 'node:stream'
import { MessageTooLargeError, ndJsonStream, type Stream } from '@agentclientprotocol/sdk'
import type { SupervisedProcess } from './processes/supervised-process.ts'

const MAX_LINE_MIB = 32
const MAX_NESTING = 64

export function messagesOf({ stdin, stdout }: SupervisedProcess): Stream {
  const maxMessageBytes = MAX_LINE_MIB * 1024 * 1024
  return ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout), { maxMessageBytes })
}

/** Completes a sentence about the agent, if a line of its own is what closed its connection. */
export function overrunIn({ reason }: AbortSignal): string | undefined {
  if (!(reason instanceof MessageTooLargeError)) return undefined
  return `wrote a line of more than ${MAX_LINE_MIB} MiB and was stopped`
}

/** An agent's own JSON, cut off at a depth that can be printed without overflowing the stack. */
export function shallow(value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null) return value
  if (depth >= MAX_NESTING) return '(nested too deeply to show)'
  if (Array.isArray(value)) return value.map((member) => shallow(member, depth + 1))
  const fields = Object.entries(value).map(([key, member]) => [key, shallow(member, depth + 1)])
  return Object.fromEntries(fields)
}
