import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { openCatalogue } from '../../../runner/features/built-in-agent/providers/catalogue.ts'
import { startModelServer } from '../../support/model-server.ts'
import { anthropicApi } from '../../support/real-agents/anthropic-api.ts'
import { chatCompletionsApi } from '../../support/real-agents/chat-completions-api.ts'
import { responsesApi } from '../../support/real-agents/responses-api.ts'

export const KEY = 'sk-test-4711'
export const TOOL = {
  name: 'evaluate',
  description: 'Evaluates Smalltalk.',
  parameters: {
    type: 'object',
    properties: { source: { type: 'string' } },
    required: ['source'],
    additionalProperties: false,
  },
}

const [yes, no] = [{ supported: true }, { supported: false }]
const claude = (id, effort, adaptive) => ({
  id,
  max_input_tokens: 200_000,
  max_tokens: 64_000,
  capabilities: { effort, thinking: { supported: true, types: { adaptive, enabled: yes } } },
})

export const APIS = {
  openai: {
    format: responsesApi,
    model: 'gpt-5',
    listing: {
      data: ['gpt-4o', 'whisper-1', 'gpt-4o-audio-preview', 'gpt-5', 'o3-pro'].map(
        (id, created) => ({
          id,
          created,
        }),
      ),
    },
  },
  account: {
    format: responsesApi,
    model: 'luna',
    listing: {
      models: [
        { slug: 'luna', context_window: 272_000, supported_reasoning_levels: [{ effort: 'low' }] },
        { slug: 'unlisted', visibility: 'hide' },
      ],
    },
  },
  anthropic: {
    format: anthropicApi,
    model: 'claude-opus-4-6',
    listing: {
      data: [
        claude('claude-opus-4-6', { supported: true, low: yes, xhigh: null, max: yes }, yes),
        claude('claude-haiku-4-5', { supported: false, low: no }, no),
      ],
    },
  },
  compatible: {
    format: chatCompletionsApi,
    model: 'vendor/m1',
    listing: {
      data: [
        { id: 'vendor/m1', context_length: 8000, supported_parameters: ['tools', 'reasoning'] },
        { id: 'toolless', supported_parameters: [] },
        { id: 'qwen3:latest', context_length: null },
      ],
    },
  },
}

const stops: (() => unknown)[] = []
export const stopAll = () => Promise.all(stops.splice(0).map((stop) => stop()))

/** One API on loopback, where every address of the catalogue points. */
export async function serve(api: keyof typeof APIS, format = APIS[api].format) {
  const { model: server, baseUrl } = await startModelServer(format)
  server.listing = APIS[api].listing
  const cacheDir = await mkdtemp(join(tmpdir(), 'models-'))
  stops.push(
    () => server.stop(),
    () => rm(cacheDir, { recursive: true }),
  )
  const provider = api === 'account' ? 'openai' : api
  const access = {
    kind: api === 'account' ? 'account' : 'key',
    fetch(url, init) {
      const headers = new Headers(init.headers)
      if (api === 'anthropic') headers.set('x-api-key', KEY)
      else headers.set('authorization', `Bearer ${KEY}`)
      return fetch(url, { ...init, headers })
    },
  }
  const options = {
    findAccess: async (name) => (name === provider ? access : undefined),
    baseUrl: api === 'compatible' ? baseUrl : undefined,
    addresses: { openai: baseUrl, account: baseUrl, anthropic: baseUrl },
    cacheDir,
  }
  const id = `${provider}/${APIS[api].model}`
  return { server, options, id, catalogue: openCatalogue(options) }
}

export const input = (...later) => ({
  instructions: 'Be brief.',
  messages: [{ role: 'user', text: 'Go' }, ...later],
  tools: [TOOL],
})

export const ask = (model, what = input(), preview?) =>
  model.complete(what, new AbortController().signal, preview)
