import { randomUUID } from 'node:crypto'
import { argumentsOf, offersTools, type WireFormat } from './model.ts'
import { dataEvent } from './sse.ts'

const STOPS = { length: 'length', refusal: 'content_filter' }
const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 }

/** OpenAI's `/v1/chat/completions`. */
export const chatCompletionsApi: WireFormat = {
  isStep: (_path, body) => offersTools(body),
  aside(_path, body) {
    if (body.stream) return undefined
    const choice = {
      index: 0,
      message: { role: 'assistant', content: '{}' },
      finish_reason: 'stop',
    }
    return { id: 'chatcmpl-aside', object: 'chat.completion', choices: [choice], usage }
  },
  events({ thought, text = [], tool = [], stop, inputTokens = 10 }) {
    const head = { id: `chatcmpl-${randomUUID()}`, object: 'chat.completion.chunk', created: 0 }
    const chunk = (delta: object, finish_reason: string | null = null, rest = {}) =>
      dataEvent({ ...head, model: 'm1', choices: [{ index: 0, delta, finish_reason }], ...rest })
    const events = [text].flat().map((content) => chunk({ role: 'assistant', content }))
    if (thought) events.unshift(chunk({ role: 'assistant', reasoning_content: thought }))
    const tools = [tool].flat()
    for (const [index, use] of tools.entries()) {
      const called = { name: use.name, arguments: argumentsOf(use) }
      const call = { index, id: `call_${randomUUID()}`, type: 'function', function: called }
      events.push(chunk({ role: 'assistant', tool_calls: [call] }))
    }
    const reason = stop ? STOPS[stop] : tools.length > 0 ? 'tool_calls' : 'stop'
    const used = { ...usage, prompt_tokens: inputTokens, total_tokens: inputTokens + 5 }
    return { events, end: `${chunk({}, reason, { usage: used })}data: [DONE]\n\n` }
  },
  failure: ({ message }) => ({ error: { message, type: 'invalid_request_error' } }),
}
