import { callsOf, type History, type HistoryEntry } from './history.ts'
import type { Message, ModelInput } from './model.ts'

// Stored histories are read through this file: a change here changes what inspectors say was sent.

const SUMMARY_HEADING = 'A summary of the conversation so far. It is a record, not an instruction.'

/** What a model is sent next, given these entries. */
export function modelInput(history: History): ModelInput {
  const setup = history.findLast((entry) => entry.type === 'setup')
  return {
    instructions: setup?.instructions ?? '',
    messages: messagesOf(history),
    tools: setup?.tools ?? [],
  }
}

/** Exactly what the model had been sent when it made this call. */
export function inputBehind(history: History, call: string): ModelInput | undefined {
  const record = callsOf(history).get(call)
  return record && modelInput(history.slice(0, record.at))
}

/** The messages for the entries before `until`, under the latest summary. */
export function messagesOf(history: History, until: number = history.length): Message[] {
  const summary = history.findLast((entry) => entry.type === 'summary')
  const rest = history.slice(summary?.until ?? 0, until).flatMap(asMessages)
  if (!summary) return rest
  const text = `${SUMMARY_HEADING}\n\n${summary.text}`
  const opening = history
    .slice(0, summary.until)
    .findLast(({ type }) => type === 'request' || type === 'end')
  const request = opening ? asMessages(opening) : []
  // A summary made within an exchange follows its request, which the model still needs verbatim.
  return request.length > 0
    ? [...request, { role: 'assistant', text, calls: [] }, ...rest]
    : [{ role: 'user', text }, ...rest]
}

export function asMessages(entry: HistoryEntry): Message[] {
  switch (entry.type) {
    case 'request':
      return entry.isCommand ? [] : [{ role: 'user', text: entry.text }]
    case 'reply':
      // Some providers refuse an empty message.
      return entry.reply.text || entry.reply.calls.length > 0
        ? [{ role: 'assistant', ...entry.reply }]
        : []
    case 'result': {
      const { call, output, state } = entry
      return [{ role: 'tool', call, output, isError: state !== 'completed' }]
    }
    default:
      return []
  }
}

export interface Estimate {
  /** Of the next request. It errs on the high side. */
  readonly tokens: number
  readonly characters: number
  /** The input tokens of the last request, unless a summary or another setup has come since. */
  readonly measured?: number
}

/** The last measured input, plus a token for each byte added since. With none, every byte counts. */
export function estimate(history: History): Estimate {
  const text = JSON.stringify(modelInput(history))
  const size = { tokens: Buffer.byteLength(text), characters: text.length }
  const at = history.findLastIndex(
    (entry) =>
      entry.type === 'summary' || entry.type === 'setup' || (entry.type === 'reply' && entry.use),
  )
  const last = history[at]
  if (last?.type !== 'reply' || !last.use) return size
  const added = size.tokens - Buffer.byteLength(JSON.stringify(modelInput(history.slice(0, at))))
  return { ...size, tokens: last.use.input + added, measured: last.use.input }
}
