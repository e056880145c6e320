// What particular services do beyond their wire format, after their docs and source.
import { createHash } from 'node:crypto'
import { anthropicApi } from './real-agents/anthropic-api.ts'
import { chatCompletionsApi } from './real-agents/chat-completions-api.ts'
import type { WireFormat } from './real-agents/model.ts'
import { dataEvent } from './real-agents/sse.ts'

const UNBOUND =
  'Invalid `signature` in `thinking` block. The block is bound to a different conversation.'

/** Stands for all that precedes the message at `at`, but for earlier thinking and cache marks. */
function signatureAt({ system, tools, messages }, at: number) {
  const ignored = ['cache_control', 'reasoning_details', 'reasoning_content']
  const prefix = JSON.stringify([system, tools, messages.slice(0, at)], (key, value) => {
    if (ignored.includes(key)) return undefined
    return Array.isArray(value) ? value.filter((each) => each?.type !== 'thinking') : value
  })
  return createHash('sha256').update(prefix).digest('hex')
}

/** Claude from Fable 5.1 on: thinking is bound to what precedes it, and hidden unless asked for. */
export const newerClaude: WireFormat = {
  ...anthropicApi,
  events(reply, request) {
    const { events, end } = anthropicApi.events(reply)
    const signature = signatureAt(request, request.messages.length)
    const isShown = request.thinking?.display === 'summarized'
    return {
      events: events
        .filter((event) => isShown || !event.includes('thinking_delta'))
        .map((event) => event.replace(`sealed:${reply.thought}`, signature)),
      end,
    }
  },
  refusal(request) {
    for (const [at, { content }] of request.messages.entries()) {
      for (const { type, signature, text } of content) {
        if (text === '') return { status: 400, message: 'text content blocks must be non-empty' }
        if (type !== 'thinking' || signature === signatureAt(request, at)) continue
        return { status: 400, message: UNBOUND }
      }
    }
  },
}

/** Claude's reasoning is bound as above. Gemini's is not, but each call must come back with it. */
export const openRouter: WireFormat = {
  ...chatCompletionsApi,
  events({ thought, ...reply }, request) {
    const { events, end } = chatCompletionsApi.events(reply)
    const claude = { type: 'reasoning.text', format: 'anthropic-claude-v1', index: 0 }
    const gemini = { type: 'reasoning.encrypted', format: 'google-gemini-v1', index: 0 }
    const details = request.model.startsWith('google/')
      ? [{ ...gemini, data: `sealed:${thought}` }]
      : [
          ...[...(thought ?? '')].map((text) => ({ ...claude, text, signature: null })),
          { ...claude, signature: signatureAt(request, request.messages.length) },
        ]
    const chunks = details.map((detail) =>
      dataEvent({ choices: [{ delta: { reasoning: detail.text, reasoning_details: [detail] } }] }),
    )
    return { events: [...(thought ? chunks : []), ...events], end }
  },
  refusal(request) {
    for (const [at, { tool_calls, reasoning_details = [] }] of request.messages.entries()) {
      if (request.model.startsWith('google/')) {
        if (!tool_calls || reasoning_details.length > 0) continue
        return { status: 400, message: 'Function call is missing a thought_signature.' }
      }
      if (reasoning_details.some(({ signature }) => signature !== signatureAt(request, at))) {
        return { status: 400, message: UNBOUND }
      }
    }
  },
  failure({ status, message }) {
    const metadata = { raw: JSON.stringify({ error: { message } }), provider_name: 'Upstream' }
    return { error: { code: status, message: 'Provider returned error', metadata } }
  },
}

/** It takes a request of any length, and tells the context's size only for a loaded model. */
export function ollama({
  context = 4096,
  capabilities = ['completion', 'tools'],
} = {}): WireFormat {
  const models = []
  return {
    ...chatCompletionsApi,
    aside(path, { model }) {
      if (path === '/api/generate') {
        const name = model.includes(':') ? model : `${model}:latest`
        models.push({ name, model: name, context_length: context })
        return { model, response: '', done: true, done_reason: 'load' }
      }
      return { '/api/ps': { models }, '/api/show': { capabilities } }[path]
    },
  }
}
