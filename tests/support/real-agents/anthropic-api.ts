import { randomUUID } from 'node:crypto'
import { argumentsOf, offersTools, type WireFormat } from './model.ts'
import { namedEvent } from './sse.ts'

const STOPS = { length: 'max_tokens', refusal: 'refusal' }
const usage = { input_tokens: 10, output_tokens: 5 }

function message(content: object[], stop_reason: string | null) {
  const id = `msg_${randomUUID()}`
  return { id, type: 'message', role: 'assistant', model: 'm1', content, stop_reason, usage }
}

function block(index: number, content_block: object, deltas: object[]) {
  return [
    namedEvent('content_block_start', { index, content_block }),
    ...deltas.map((delta) => namedEvent('content_block_delta', { index, delta })),
    namedEvent('content_block_stop', { index }),
  ]
}

/** Anthropic's `/v1/messages`. */
export const anthropicApi: WireFormat = {
  isStep: (path, body) => !path.includes('/count_tokens') && offersTools(body),
  aside(path, body) {
    if (path.includes('/count_tokens')) return { input_tokens: 10 }
    return body.stream ? undefined : message([{ type: 'text', text: '{}' }], 'end_turn')
  },
  events({ thought, text, tool = [], stop, inputTokens = 10 }) {
    const events = [namedEvent('message_start', { message: message([], null) })]
    let index = 0
    if (thought) {
      const deltas = [
        { type: 'thinking_delta', thinking: thought },
        { type: 'signature_delta', signature: `sealed:${thought}` },
      ]
      events.push(...block(index++, { type: 'thinking', thinking: '' }, deltas))
    }
    if (text) {
      const deltas = [text].flat().map((text) => ({ type: 'text_delta', text }))
      events.push(...block(index++, { type: 'text', text: '' }, deltas))
    }
    const tools = [tool].flat()
    for (const each of tools) {
      const use = { type: 'tool_use', id: `toolu_${randomUUID()}`, name: each.name, input: {} }
      const delta = { type: 'input_json_delta', partial_json: argumentsOf(each) }
      events.push(...block(index++, use, [delta]))
    }
    const stop_reason = stop ? STOPS[stop] : tools.length > 0 ? 'tool_use' : 'end_turn'
    const used = { ...usage, input_tokens: inputTokens }
    const delta = { stop_reason, stop_sequence: null }
    return {
      events,
      end: namedEvent('message_delta', { delta, usage: used }) + namedEvent('message_stop'),
    }
  },
  failure({ status, message }) {
    const type = status === 401 ? 'authentication_error' : 'invalid_request_error'
    return { type: 'error', error: { type, message } }
  },
}
