import { randomUUID } from 'node:crypto'
import { offersTools, type ToolUse, type WireFormat } from './model.ts'
import { namedEvent } from './sse.ts'

const usage = { input_tokens: 10, output_tokens: 5, total_tokens: 15 }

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

function call(output_index: number, { name, namespace, input }: ToolUse) {
  const id = randomUUID()
  const item = { id: `fc_${id}`, type: 'function_call', call_id: `call_${id}`, name, namespace }
  return [
    namedEvent('response.output_item.added', { output_index, item: { ...item, arguments: '' } }),
    namedEvent('response.output_item.done', {
      output_index,
      item: { ...item, arguments: JSON.stringify(input) },
    }),
  ]
}

/** OpenAI's `/v1/responses`. */
export const responsesApi: WireFormat = {
  isStep: (_path, body) => offersTools(body),
  aside: (_path, body) => (body.stream ? undefined : {}),
  events({ text, tool }) {
    const response = { id: `resp_${randomUUID()}`, object: 'response' }
    const events = [namedEvent('response.created', { response })]
    if (text) events.push(...message(0, [text].flat()))
    if (tool) events.push(...call(text ? 1 : 0, tool))
    const completed = { ...response, status: 'completed', usage }
    return { events, end: namedEvent('response.completed', { response: completed }) }
  },
  failure: ({ message }) => ({ error: { message, type: 'invalid_request_error' } }),
}
