import * as z from 'zod/mini'
import { describeOpenAiModel } from './openai-models.ts'
import { LacksImages, lenient, type Provider, TokenCount } from './provider.ts'

const Done = z.object({
  type: z.literal('response.done'),
  response: z.looseObject({ status: z.literal('completed') }),
})

const KeyList = z.object({
  data: z.array(z.object({ id: z.string(), created: lenient(z.number()) })),
})

const AccountList = z.object({
  models: z.array(
    z.object({
      slug: z.string(),
      display_name: lenient(z.string()),
      context_window: TokenCount,
      supported_reasoning_levels: lenient(z.array(z.object({ effort: z.string() }))),
      input_modalities: LacksImages,
      visibility: lenient(z.string()),
    }),
  ),
})

/** The first model is the default, which should not be one at many times the price. */
const isPro = (model: string): number => Number(model.includes('-pro'))

const responses: Pick<Provider, 'label' | 'load' | 'adapt'> = {
  label: 'OpenAI',
  async load({ url, fetch }, model) {
    const { createOpenAI } = await import('@ai-sdk/openai')
    return createOpenAI({ baseURL: url, apiKey: 'set by fetch', fetch }).responses(model)
  },
  adapt: (call, { efforts }, reasoningEffort) => ({
    ...call,
    prompt: call.prompt.filter(({ role }) => role !== 'system'),
    tools: call.tools?.map((tool) =>
      // Strict mode refuses a schema that is open to other properties.
      tool.type === 'function'
        ? { ...tool, strict: tool.inputSchema.additionalProperties === false }
        : tool,
    ),
    providerOptions: {
      openai: {
        instructions: call.prompt.find((message) => message.role === 'system')?.content,
        // With nothing stored, the library asks for a reasoning model's thoughts, encrypted.
        store: false,
        forceReasoning: efforts.length > 0,
        reasoningEffort,
      },
    },
  }),
}

export const openAiByKey: Provider = {
  ...responses,
  loginRemedy: 'Check OPENAI_API_KEY, or run "pharo-relay login" again.',
  listPath: '/models',
  readOffers: (list) =>
    KeyList.parse(list)
      .data.sort((a, b) => isPro(a.id) - isPro(b.id) || (b.created ?? 0) - (a.created ?? 0))
      .flatMap(({ id }) => describeOpenAiModel(id) ?? []),
}

export const openAiByAccount: Provider = {
  ...responses,
  loginRemedy: 'Run "pharo-relay login" again.',
  headers: { originator: 'pharo-relay', 'openai-beta': 'responses=experimental' },
  load: ({ url, fetch }, model) => responses.load({ url, fetch: withUsualEnd(fetch) }, model),
  // The server lists the models that a client of this version can drive.
  listPath: '/models?client_version=0.153.4',
  readOffers: (list) =>
    AccountList.parse(list)
      .models.filter(({ visibility = 'list' }) => visibility === 'list')
      .map((each) => ({
        model: each.slug,
        name: each.display_name,
        capacity: each.context_window,
        isTextOnly: each.input_modalities,
        efforts: each.supported_reasoning_levels?.map(({ effort }) => effort) ?? [],
      })),
}

/** An account's server may end a reply with `response.done`, which the library does not know. */
function withUsualEnd(send: typeof fetch): typeof fetch {
  return async (input, init) => {
    const response = await send(input, init)
    const body = response.body
      ?.pipeThrough(new TextDecoderStream())
      .pipeThrough(eachLine(renameDone))
      .pipeThrough(new TextEncoderStream())
    return new Response(body, response)
  }
}

function renameDone(line: string): string {
  if (!line.startsWith('data:') || !line.includes('"response.done"')) return line
  const done = Done.safeParse(JSON.parse(line.slice('data:'.length))).data
  return done ? `data: ${JSON.stringify({ ...done, type: 'response.completed' })}` : line
}

/** An unterminated last line is an incomplete event, and is dropped. */
function eachLine(change: (line: string) => string): TransformStream<string, string> {
  let rest = ''
  return new TransformStream({
    transform(chunk, controller) {
      const lines = chunk.split('\n')
      lines[0] = rest + lines[0]
      rest = lines.pop() ?? ''
      controller.enqueue(lines.map((line) => `${change(line)}\n`).join(''))
    },
  })
}
