import type { WireFormat } from './model.ts'
import { dataEvent } from './sse.ts'

const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 }

function answer(part: unknown, finishReason?: string) {
  const candidate = { index: 0, content: { role: 'model', parts: [part] }, finishReason }
  return { candidates: [candidate], usageMetadata }
}

export const geminiApi: WireFormat = {
  isStep: (path) => path.includes(':streamGenerateContent'),
  aside: (path) =>
    path.includes(':countTokens') ? { totalTokens: 10 } : answer({ text: '{}' }, 'STOP'),
  events({ text = [], tool }) {
    const last = tool ? { functionCall: { name: tool.name, args: tool.input } } : { text: '' }
    const events = [text].flat().map((text) => dataEvent(answer({ text })))
    return { events, end: dataEvent(answer(last, 'STOP')) }
  },
  failure: ({ status, message }) => ({ error: { code: status, message } }),
}
