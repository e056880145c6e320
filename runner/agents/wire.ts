import type { Readable } from 'node:stream'
import { setImmediate as othersHadATurn } from 'node:timers/promises'
import { type AnyMessage, MessageTooLargeError, type Stream } from '@agentclientprotocol/sdk'
import type { SupervisedProcess } from '../system/processes/supervised-process.ts'
import { FrameFinder } from './frames.ts'

const MAX_LINE_MIB = 32
const MAX_LINE_BYTES = MAX_LINE_MIB * 1024 * 1024
const NEWLINE = 0x0a
/** The longest that an agent with a lot of output may keep other topics waiting. */
const SLICE_MS = 0.5

interface Reader {
  /** Sees each message once the SDK has acted on the one before. True keeps it from the SDK. */
  take?(message: object): boolean
  /** Awaited before each read. */
  readonly room?: (() => Promise<void>) | undefined
}

/**
 * An agent's stdio as messages. Nothing is read ahead, so an agent that writes faster than we
 * record waits on its pipe.
 */
export function streamOf(
  { stdin, stdout }: Pick<SupervisedProcess, 'stdin' | 'stdout'>,
  reader: Reader = {},
): Stream {
  const messages = messagesLeft(stdout, reader)
  const readable = new ReadableStream<AnyMessage>(
    {
      async pull(controller) {
        const { done, value } = await messages.next()
        if (done) controller.close()
        // The SDK checks each one.
        else controller.enqueue(value as AnyMessage)
      },
      cancel: () => void stdout.destroy(),
    },
    { highWaterMark: 0 },
  )
  const writable = new WritableStream<AnyMessage>({
    write: (message) =>
      new Promise((resolve, reject) => {
        stdin.write(`${JSON.stringify(message)}\n`, (error) => (error ? reject(error) : resolve()))
      }),
  })
  return { readable, writable }
}

async function* messagesLeft(stdout: Readable, { take, room }: Reader): AsyncGenerator<object> {
  const finder = new FrameFinder()
  for await (const lines of linesOf(stdout)) {
    let sliceEnd = performance.now() + SLICE_MS
    for (const line of lines) {
      if (performance.now() > sliceEnd) {
        await othersHadATurn()
        sliceEnd = performance.now() + SLICE_MS
      }
      for (const message of finder.messagesIn(line)) if (!take?.(message)) yield message
    }
    await room?.()
  }
}

/** The lines that each read completes. */
async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<string[]> {
  let begun: Buffer[] = []
  let bytes = 0
  for await (const chunk of chunks) {
    const first = chunk.indexOf(NEWLINE)
    bytes += first < 0 ? chunk.length : first
    if (bytes > MAX_LINE_BYTES) throw new MessageTooLargeError(MAX_LINE_BYTES)
    if (first < 0) {
      begun.push(chunk)
      continue
    }
    const last = chunk.lastIndexOf(NEWLINE)
    yield Buffer.concat([...begun, chunk.subarray(0, last)])
      .toString()
      .split('\n')
    begun = [chunk.subarray(last + 1)]
    bytes = chunk.length - last - 1
  }
  yield [Buffer.concat(begun).toString()]
}

/** If an overlong line closed the connection, says so in words that follow the agent's name. */
export function overrunIn({ reason }: AbortSignal): string | undefined {
  if (!(reason instanceof MessageTooLargeError)) return undefined
  return `wrote a line of more than ${MAX_LINE_MIB} MiB and was stopped`
}
