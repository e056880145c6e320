import type {
  LanguageModelV3CallOptions,
  LanguageModelV3Message,
  LanguageModelV3ToolCallPart,
} from '@ai-sdk/provider'
import * as z from 'zod/mini'
import type { AssistantMessage, ModelCall, ModelPrompt, Reply } from '../core/model.ts'
import { detailsIn } from './reasoning-details.ts'

type AssistantContent = Extract<LanguageModelV3Message, { role: 'assistant' }>['content']

/**
 * A piece of a reply, with the ids and signatures that its provider wants back. A `call` part only
 * marks the position of one of the reply's calls. A `message` part holds data about the whole
 * reply.
 */
const Part = z.object({
  type: z.enum(['text', 'reasoning', 'call', 'message']),
  text: z.string(),
  providerOptions: z.optional(z.record(z.string(), z.record(z.string(), z.json()))),
})
type Part = z.infer<typeof Part>
const Parts = z.array(Part)
const Arguments = z.record(z.string(), z.unknown())

/**
 * `author` identifies the model being asked. Parts that another signed would be refused, and are
 * dropped.
 */
export function toCall(input: ModelPrompt, author: string): LanguageModelV3CallOptions {
  const prompt: LanguageModelV3Message[] = []
  const toolNames = new Map<string, string>()
  if (input.instructions) prompt.push({ role: 'system', content: input.instructions })
  for (const message of input.messages) {
    if (message.role === 'user') {
      const { text, pictures = [] } = message
      const files = pictures.map(({ mimeType, base64 }) => ({
        type: 'file' as const,
        mediaType: mimeType,
        data: base64,
      }))
      // Anthropic refuses an empty text beside a picture.
      const texts = text.trim() || files.length === 0 ? [{ type: 'text' as const, text }] : []
      prompt.push({ role: 'user', content: [...texts, ...files] })
    } else if (message.role === 'assistant') {
      for (const { id, name } of message.calls) toolNames.set(id, name)
      // Providers refuse a message with nothing in it.
      if (!message.text.trim() && message.calls.length === 0) continue
      prompt.push(
        nativeMessage(message, author) ?? { role: 'assistant', content: plainContent(message) },
      )
    } else {
      const type = message.isError ? 'error-text' : 'text'
      const call = { toolCallId: message.call, toolName: toolNames.get(message.call) ?? '' }
      const output = { type, value: message.output } as const
      prompt.push({ role: 'tool', content: [{ type: 'tool-result', ...call, output }] })
    }
  }
  const tools = input.tools.map(({ name, description, parameters }) => ({
    type: 'function' as const,
    name,
    description,
    inputSchema: parameters,
  }))
  return { prompt, tools: tools.length > 0 ? tools : undefined }
}

function plainContent({ text, calls }: Reply): AssistantContent {
  return [...(text.trim() ? [{ type: 'text' as const, text }] : []), ...calls.map(callPart)]
}

function nativeMessage(
  { native, calls, hasNewPrefix }: AssistantMessage,
  author: string,
): LanguageModelV3Message | undefined {
  const parts = native?.provider === author ? Parts.safeParse(native.data).data : undefined
  if (parts?.filter(({ type }) => type === 'call').length !== calls.length) return undefined
  if (hasNewPrefix && parts.some(isSignedByAnthropic)) return undefined
  const waiting = calls.map(callPart)
  const content = parts.flatMap(({ type, text, providerOptions }): AssistantContent => {
    if (type === 'message') return []
    if (type === 'call') return waiting.splice(0, 1).map((call) => ({ ...call, providerOptions }))
    return type === 'text' && !text.trim() ? [] : [{ type, text, providerOptions }]
  })
  const { providerOptions } = parts.find(({ type }) => type === 'message') ?? {}
  return { role: 'assistant', content, providerOptions }
}

/**
 * Anthropic's signature covers the instructions, tools and messages before it, and a request in
 * which those differ is refused. Other providers' reasoning stays valid, and some require it.
 */
function isSignedByAnthropic({ providerOptions }: Part): boolean {
  const isRelayed = detailsIn(providerOptions).some(({ format }) =>
    String(format).startsWith('anthropic'),
  )
  return isRelayed || providerOptions?.anthropic !== undefined
}

function callPart(call: ModelCall): LanguageModelV3ToolCallPart {
  return { type: 'tool-call', toolCallId: call.id, toolName: call.name, input: argumentsOf(call) }
}

/** Servers refuse a history with malformed arguments. The call's result says what was wrong. */
function argumentsOf(call: ModelCall): object {
  try {
    return Arguments.parse(JSON.parse(call.arguments))
  } catch {
    return {}
  }
}
