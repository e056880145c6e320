import { randomUUID } from 'node:crypto'
import { argumentsOf, offersTools, type ToolUse, type WireFormat } from './model.ts'
import { namedEvent } from './sse.ts'

const STOPS = { length: 'max_output_tokens', refusal: 'content_filter' }

function reasoning(output_index: number, delta: string) {
  const item = { id: `rs_${randomUUID()}`, type: 'reasoning', summary: [] }
  const where = { item_id: item.id, output_index, summary_index: 0 }
  const summary = [{ type: 'summary_text', text: delta }]
  const done = { ...item, summary, encrypted_content: `sealed:${delta}` }
  return [
    namedEvent('response.output_item.added', { output_index, item }),
    namedEvent('response.reasoning_summary_part.added', where),
    namedEvent('response.reasoning_summary_text.delta', { ...where, delta }),
    namedEvent('response.reasoning_summary_part.done', where),
    namedEvent('response.output_item.done', { output_index, item: done }),
  ]
}

function message(output_index: number, deltas: string[]) {
  const item = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', content: [] }
  const where = { item_id: item.id, output_index, content_index: 0 }
  const content = [{ type: 'output_text', text: deltas.join(''), annotations: [] }]
  return [
    namedEvent('response.output_item.added', { output_index, item }),
    ...deltas.map((delta) => namedEvent('response.output_text.delta', { ...where, delta })),
    namedEvent('response.output_item.done', { output_index, item: { ...item, content } }),
  ]
}

function call(output_index: number, use: ToolUse) {
  const { name, namespace } = use
  const id = randomUUID()
  const item = { id: `fc_${id}`, type: 'function_call', call_id: `call_${id}`, name, namespace }
  return [
    namedEvent('response.output_item.added', { output_index, item: { ...item, arguments: '' } }),
    namedEvent('response.output_item.done', {
      output_index,
      item: { ...item, arguments: argumentsOf(use), status: 'completed' },
    }),
  ]
}

/** OpenAI's `/v1/responses`. */
export const responsesApi: WireFormat = {
  isStep: (_path, body) => offersTools(body),
  aside: (_path, body) => (body.stream ? undefined : {}),
  events({ thought, text, tool = [], stop, inputTokens = 10 }) {
    const response = { id: `resp_${randomUUID()}`, object: 'response', created_at: 0, model: 'm1' }
    const events = [namedEvent('response.created', { response })]
    let index = 0
    if (thought) events.push(...reasoning(index++, thought))
    if (text) events.push(...message(index++, [text].flat()))
    for (const use of [tool].flat()) events.push(...call(index++, use))
    const usage = { input_tokens: inputTokens, output_tokens: 5, total_tokens: inputTokens + 5 }
    const status = stop ? 'incomplete' : 'completed'
    const ended = {
      ...response,
      status,
      usage,
      incomplete_details: stop && { reason: STOPS[stop] },
    }
    return { events, end: namedEvent(`response.${status}`, { response: ended }) }
  },
  failure: ({ message }) => ({ error: { message, type: 'invalid_request_error' } }),
}
