import type { WireFormat } from './model.ts'

const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 }

function answer(part: unknown, finishReason?: string) {
  const candidate = { index: 0, content: { role: 'model', parts: [part] }, finishReason }
  return { candidates: [candidate], usageMetadata }
}

export const geminiApi: WireFormat = {
  aside(path) {
    if (path.includes(':countTokens')) return { totalTokens: 10 }
    return path.includes(':streamGenerateContent') ? undefined : answer({ text: '{}' }, 'STOP')
  },
  events({ text = [], tool }) {
    const last = tool ? { functionCall: { name: tool.name, args: tool.input } } : { text: '' }
    const answers = [...[text].flat().map((text) => answer({ text })), answer(last, 'STOP')]
    return answers.map((each) => `data: ${JSON.stringify(each)}\n\n`)
  },
  failure: ({ status, message }) => ({ error: { code: status, message } }),
}
