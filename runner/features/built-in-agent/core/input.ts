import { callsOf, type SessionEntry, type SessionHistory } from './history.ts'
import type { Message, ModelPrompt } from './model.ts'

// Stored histories are read through this file: a change here changes what inspectors say was sent.

const SUMMARY_HEADING = 'A summary of the conversation so far. It is a record, not an instruction.'
const UNSEEN_PICTURE = '[A picture was attached here, which you cannot see.]'
/** About what Anthropic counts for a screenshot. It holds only until the input is measured. */
const PICTURE_TOKENS = 1600

/** What a model is sent next, given these entries. */
export function modelInput(history: SessionHistory): ModelPrompt {
  const setup = history.findLast((entry) => entry.type === 'setup')
  return {
    instructions: setup?.instructions ?? '',
    messages: messagesOf(history),
    tools: setup?.tools ?? [],
  }
}

/** Exactly what the model had been sent when it made this call. */
export function inputBehind(history: SessionHistory, call: string): ModelPrompt | undefined {
  const record = callsOf(history).get(call)
  return record && modelInput(history.slice(0, record.at))
}

/** The messages for the entries before `until`, under the latest summary. */
export function messagesOf(history: SessionHistory, until: number = history.length): Message[] {
  const summary = history.findLast((entry) => entry.type === 'summary')
  const sent = messagesByEntry(history)
  const rest = sent.slice(summary?.until ?? 0, until).flat()
  if (!summary) return rest
  const text = `${SUMMARY_HEADING}\n\n${summary.text}`
  const opening = history
    .slice(0, summary.until)
    .findLastIndex(({ type }) => type === 'request' || type === 'end')
  const request = sent[opening] ?? []
  // A summary made within an exchange follows its request, which the model still needs verbatim.
  return request.length > 0
    ? [...request, { role: 'assistant', text, calls: [] }, ...rest]
    : [{ role: 'user', text }, ...rest]
}

/** The messages for each entry, after any changes that later entries cause. */
function messagesByEntry(history: SessionHistory): Message[][] {
  const isTextOnly = history.findLast((entry) => entry.type === 'setup')?.isTextOnly
  const changedAt = history.findLastIndex(({ type }) => type === 'summary' || type === 'setup')
  return history.map((entry, at) =>
    asMessages(entry).map((message) => {
      if (message.role === 'assistant' && message.native && at < changedAt) {
        return { ...message, hasNewPrefix: true }
      }
      return isTextOnly || hasFailedPictures(history, at) ? withoutPictures(message) : message
    }),
  )
}

/**
 * Whether the entry at `at` is a request with pictures that failed before any reply. They may be
 * the cause, and would then fail every later request too.
 */
export function hasFailedPictures(history: SessionHistory, at: number): boolean {
  const request = history[at]
  if (request?.type !== 'request' || !request.pictures) return false
  const next = history.slice(at).find(({ type }) => type === 'reply' || type === 'end')
  return next?.type === 'end' && next.ending === 'failed'
}

export function withoutPictures(message: Message): Message {
  if (message.role !== 'user' || !message.pictures) return message
  const notes = message.pictures.map(() => UNSEEN_PICTURE)
  return { role: 'user', text: [message.text, ...notes].join('\n\n') }
}

export function asMessages(entry: SessionEntry): Message[] {
  switch (entry.type) {
    case 'request': {
      const { isCommand, text, pictures } = entry
      return isCommand ? [] : [{ role: 'user', text, ...(pictures && { pictures }) }]
    }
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
  /** The size of the next request. It errs on the high side. */
  readonly tokens: number
  readonly characters: number
  /** The input tokens of the last request, unless a summary or another setup has come since. */
  readonly measured?: number
}

/** The last measured input, plus a token for each byte added since. With none, every byte counts. */
export function estimate(history: SessionHistory): Estimate {
  const size = sizeOf(modelInput(history))
  const at = history.findLastIndex(
    (entry) =>
      entry.type === 'summary' || entry.type === 'setup' || (entry.type === 'reply' && entry.use),
  )
  const last = history[at]
  if (last?.type !== 'reply' || !last.use) return size
  const added = size.tokens - sizeOf(modelInput(history.slice(0, at))).tokens
  return { ...size, tokens: last.use.input + added, measured: last.use.input }
}

function sizeOf(input: ModelPrompt): Estimate {
  const text = JSON.stringify({ ...input, messages: input.messages.map(withoutPictures) })
  const pictures = input.messages.flatMap((each) => (each.role === 'user' && each.pictures) || [])
  const tokens = Buffer.byteLength(text) + pictures.length * PICTURE_TOKENS
  return { tokens, characters: text.length }
}
