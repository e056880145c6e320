import { randomUUID } from 'node:crypto'
import { offersTools, type WireFormat } from './model.ts'
import { dataEvent } from './sse.ts'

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
  events({ text = [], tool }) {
    const head = { id: `chatcmpl-${randomUUID()}`, object: 'chat.completion.chunk', created: 0 }
    const chunk = (delta: object, finish_reason: string | null = null, rest = {}) =>
      dataEvent({ ...head, model: 'm1', choices: [{ index: 0, delta, finish_reason }], ...rest })
    const events = [text].flat().map((content) => chunk({ role: 'assistant', content }))
    if (tool) {
      const called = { name: tool.name, arguments: JSON.stringify(tool.input) }
      const call = { index: 0, id: `call_${randomUUID()}`, type: 'function', function: called }
      events.push(chunk({ role: 'assistant', tool_calls: [call] }))
    }
    return { events, end: `${chunk({}, tool ? 'tool_calls' : 'stop', { usage })}data: [DONE]\n\n` }
  },
  failure: ({ message }) => ({ error: { message, type: 'invalid_request_error' } }),
}
