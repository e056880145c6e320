import * as z from 'zod/mini'
import { type ListedModel, lenient, type Provider, TokenCount } from './provider.ts'

const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max']

/** Tokens of thought, for the models that do not decide this themselves. */
const BUDGETS: Readonly<Record<string, number>> = { low: 2048, medium: 8192, high: 16_384 }

/** Without `display`, newer models send thinking blocks with no text. */
const ADAPTIVE = { type: 'adaptive', display: 'summarized' }

const Support = lenient(z.object({ supported: z.boolean() }))
const Listed = z.object({
  id: z.string(),
  display_name: lenient(z.string()),
  max_input_tokens: TokenCount,
  max_tokens: TokenCount,
  capabilities: lenient(
    z.object({
      image_input: Support,
      effort: lenient(z.record(z.string(), Support)),
      thinking: lenient(z.object({ types: z.object({ adaptive: Support, enabled: Support }) })),
    }),
  ),
})
const List = z.object({ data: z.array(Listed) })

export const anthropic: Provider = {
  label: 'Anthropic',
  loginRemedy: 'Check ANTHROPIC_API_KEY, or run "pharo-relay login" again.',
  headers: { 'anthropic-version': '2023-06-01' },
  listPath: '/models?limit=1000',
  readOffers: (list) =>
    List.parse(list).data.map((each) => ({
      model: each.id,
      name: each.display_name,
      capacity: each.max_input_tokens,
      maxOutput: each.max_tokens,
      isTextOnly: each.capabilities?.image_input?.supported === false,
      ...reasoningOf(each),
    })),
  async load({ url, fetch }, model) {
    const { createAnthropic } = await import('@ai-sdk/anthropic')
    return createAnthropic({ baseURL: url, apiKey: 'set by fetch', fetch }).messages(model)
  },
  adapt(call, { thinking, maxOutput }, effort) {
    // Each step sends the whole conversation again, and Anthropic caches only when asked.
    const cacheControl = { type: 'ephemeral' }
    const budgetTokens = thinking === 'budget' && effort ? BUDGETS[effort] : undefined
    const reasoning = budgetTokens
      ? { thinking: { type: 'enabled', budgetTokens } }
      : { thinking: thinking === 'adaptive' ? ADAPTIVE : undefined, effort }
    return {
      ...call,
      // The library adds the budget to this.
      maxOutputTokens: maxOutput && maxOutput - (budgetTokens ?? 0),
      providerOptions: { anthropic: { cacheControl, ...reasoning } },
    }
  },
}

function reasoningOf({
  capabilities,
}: z.infer<typeof Listed>): Pick<ListedModel, 'efforts' | 'thinking'> {
  const efforts = EFFORTS.filter((effort) => capabilities?.effort?.[effort]?.supported)
  const types = capabilities?.thinking?.types
  if (types?.adaptive?.supported) return { efforts, thinking: 'adaptive' }
  if (types?.enabled?.supported) return { efforts: Object.keys(BUDGETS), thinking: 'budget' }
  return { efforts }
}
