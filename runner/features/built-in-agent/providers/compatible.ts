import * as z from 'zod/mini'
import { Problem } from '../../../../shared/protocol/problem.ts'
import { ollamaDetails } from './ollama.ts'
import { LacksImages, lenient, type Provider, TokenCount } from './provider.ts'
import { reasoningDetails } from './reasoning-details.ts'

const List = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      name: lenient(z.string()),
      // OpenRouter, vLLM and llama.cpp, in that order. Ollama does not say.
      context_length: TokenCount,
      max_model_len: TokenCount,
      meta: lenient(z.object({ n_ctx: TokenCount })),
      architecture: lenient(z.object({ input_modalities: LacksImages })),
      supported_parameters: lenient(z.array(z.string())),
    }),
  ),
})

/** Any server of OpenAI's chat completions. */
export const compatible: Provider = {
  label: 'The model server',
  loginRemedy: 'Set OPENAI_API_KEY to a key for that server, or run "pharo-relay login".',
  listPath: '/models',
  readOffers: (list) =>
    List.parse(list)
      .data.filter((each) => each.supported_parameters?.includes('tools') ?? true)
      .map((each) => ({
        model: each.id,
        name: each.name,
        capacity: each.context_length ?? each.max_model_len ?? each.meta?.n_ctx,
        isTextOnly: each.architecture?.input_modalities,
        efforts: each.supported_parameters?.includes('reasoning') ? ['low', 'medium', 'high'] : [],
      })),
  details: async (connection, { model, capacity }) =>
    capacity ? undefined : ollamaDetails(connection, model),
  async load({ url, fetch }, model) {
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible')
    const settings = { name: 'compatible', baseURL: url, fetch, includeUsage: true }
    return createOpenAICompatible({ ...settings, metadataExtractor: reasoningDetails }).chatModel(
      model,
    )
  },
  adapt: (call, _offer, reasoningEffort) => ({
    ...call,
    providerOptions: { compatible: { reasoningEffort } },
  }),
}

/** The address that paths are added to. A wrong one is not repeated, as it may hold a key. */
export function parseBaseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (!url || !/^https?:$/.test(url.protocol)) {
    const remedy = 'Give one such as http://127.0.0.1:11434/v1.'
    throw new Problem('invalid', `The model server's address is not an HTTP URL. ${remedy}`)
  }
  if (url.username || url.password || url.search) {
    const remedy = 'Leave it out, and put a key in OPENAI_API_KEY.'
    throw new Problem('invalid', `The model server's address has a login or a query. ${remedy}`)
  }
  return url.origin + url.pathname.replace(/(\/chat\/completions)?\/*$/, '')
}
