import type { LanguageModelV3StreamPart, SharedV3ProviderMetadata } from '@ai-sdk/provider'
import type { ModelCall, ModelResponse, Preview, TokenUse } from '../core/model.ts'
import { incomplete, tooLong } from './failures.ts'
import type { Provider } from './provider.ts'

type Event = LanguageModelV3StreamPart
type Finish = Extract<Event, { type: 'finish' }>

interface Part {
  readonly type: 'text' | 'reasoning' | 'call' | 'message'
  text: string
  providerOptions?: SharedV3ProviderMetadata
}

/** Gathers a streamed reply, and rejects unless its provider said that it is whole. */
export async function readReply(
  events: AsyncIterable<Event>,
  { provider, author }: { provider: Provider; author: string },
  preview?: Preview,
): Promise<ModelResponse> {
  const builder = new ReplyBuilder()
  for await (const event of events) {
    if (event.type === 'error') throw incomplete(provider, event.error)
    if (event.type === 'text-delta' && event.delta) preview?.('text', event.delta)
    if (event.type === 'reasoning-delta' && event.delta) preview?.('thought', event.delta)
    builder.add(event)
    if (event.type !== 'finish') continue
    const reason = event.finishReason.unified
    if (reason === 'length') throw tooLong(provider)
    if (reason === 'error' || reason === 'other') break
    const isRefusal = reason === 'content-filter'
    const { text, calls, parts } = builder
    const isPlain = parts.every((part) => part.type !== 'reasoning' && !part.providerOptions)
    const native = isPlain ? {} : { native: { provider: author, data: parts } }
    // A refusal may stop in the middle of a call.
    const reply = isRefusal ? { text, calls: [] } : { text, calls, ...native }
    return { reply, isRefusal, use: useOf(event) }
  }
  throw incomplete(provider)
}

class ReplyBuilder {
  readonly calls: ModelCall[] = []
  readonly parts: Part[] = []
  readonly #open = new Map<string, Part>()

  get text(): string {
    const texts = this.parts.filter(({ type, text }) => type === 'text' && text)
    return texts.map(({ text }) => text).join('')
  }

  add(event: Event): void {
    switch (event.type) {
      case 'tool-call':
        this.calls.push({ id: event.toolCallId, name: event.toolName, arguments: event.input })
        annotate(this.#append('call'), event.providerMetadata)
        break
      case 'finish': {
        const { openaiCompatible } = event.providerMetadata ?? {}
        if (openaiCompatible) annotate(this.#append('message'), { openaiCompatible })
        break
      }
      case 'text-start':
      case 'reasoning-start':
      case 'text-delta':
      case 'reasoning-delta':
      case 'text-end':
      case 'reasoning-end': {
        const type = event.type.startsWith('text') ? 'text' : 'reasoning'
        const key = `${type} ${event.id}`
        const part = this.#open.get(key) ?? this.#append(type)
        if ('delta' in event) part.text += event.delta
        annotate(part, event.providerMetadata)
        if (event.type.endsWith('end')) this.#open.delete(key)
        else this.#open.set(key, part)
      }
    }
  }

  #append(type: Part['type']): Part {
    const part = { type, text: '' }
    this.parts.push(part)
    return part
  }
}

function annotate(part: Part, metadata: SharedV3ProviderMetadata = {}): void {
  for (const [name, values] of Object.entries(metadata)) {
    // Through JSON, so that it is the same before and after the session is stored.
    const merged = JSON.parse(JSON.stringify({ ...part.providerOptions?.[name], ...values }))
    part.providerOptions = { ...part.providerOptions, [name]: merged }
  }
}

function useOf({ usage }: Finish): TokenUse | undefined {
  const input = usage.inputTokens.total
  return input ? { input, output: usage.outputTokens.total ?? 0 } : undefined
}
