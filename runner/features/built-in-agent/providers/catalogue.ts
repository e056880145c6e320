import { messageOf, Problem } from '../../../../shared/protocol/problem.ts'
import type { ModelPrompt, ModelResponse, Preview } from '../core/model.ts'
import type { Access, FindAccess, ProviderName } from '../login/types.ts'
import { anthropic } from './anthropic.ts'
import { compatible, parseBaseUrl } from './compatible.ts'
import { connectProvider } from './connection.ts'
import { incomplete, problemIn } from './failures.ts'
import { openAiByAccount, openAiByKey } from './openai.ts'
import { toCall } from './prompt.ts'
import type { ListedModel } from './provider.ts'
import { readReply } from './reply.ts'
import { ModelSource } from './source.ts'
import type { Catalogue, ModelChoice, ModelInfo } from './types.ts'

interface ModelTarget {
  readonly source: ModelSource
  readonly access: Access | undefined
  readonly offer: ListedModel
  readonly effort: string | undefined
}

const HOSTED = {
  openai: 'https://api.openai.com/v1',
  account: 'https://chatgpt.com/backend-api/codex',
  anthropic: 'https://api.anthropic.com/v1',
}

export interface CatalogueOptions {
  readonly findAccess: FindAccess
  /** A chat-completions server. It is then the only provider, so its key goes to no other. */
  readonly baseUrl?: string | undefined
  /** The model that is listed first. At `baseUrl` it is on offer even if the server lists none. */
  readonly model?: string | undefined
  readonly cacheDir: string
  readonly addresses?: typeof HOSTED
}

interface Entry extends Omit<ModelTarget, 'effort'> {
  readonly id: string
}

interface Listing {
  readonly entries: readonly Entry[]
  readonly failures: readonly unknown[]
}

type Freshness = 'known' | 'refresh'

export function openCatalogue(options: CatalogueOptions): Catalogue {
  const { findAccess, cacheDir, model: preferred, addresses = HOSTED } = options
  const server =
    options.baseUrl && new ModelSource(compatible, parseBaseUrl(options.baseUrl), cacheDir)
  const names: ProviderName[] = server ? ['compatible'] : ['openai', 'anthropic']
  const hosted = {
    key: new ModelSource(openAiByKey, addresses.openai, cacheDir),
    account: new ModelSource(openAiByAccount, addresses.account, cacheDir),
    anthropic: new ModelSource(anthropic, addresses.anthropic, cacheDir),
  }

  function sourceFor(name: ProviderName, access: Access | undefined): ModelSource | undefined {
    return server || (access && hosted[name === 'anthropic' ? name : access.kind])
  }

  async function listOne(name: ProviderName, freshness: Freshness): Promise<Listing> {
    const access = await findAccess(name)
    const source = sourceFor(name, access)
    if (!source) return { entries: [], failures: [] }
    const { offers, failure } = await source[freshness](access)
    const all = server && preferred ? including(preferred, offers) : offers
    return {
      entries: all.map((offer) => ({ id: `${name}/${offer.model}`, source, access, offer })),
      failures: failure ? [failure] : [],
    }
  }

  async function listAll(among: readonly ProviderName[], freshness: Freshness): Promise<Listing> {
    const failed = (failure: unknown): Listing => ({ entries: [], failures: [failure] })
    const all = await Promise.all(among.map((name) => listOne(name, freshness).catch(failed)))
    return {
      entries: all.flatMap(({ entries }) => entries),
      failures: all.flatMap(({ failures }) => failures),
    }
  }

  async function resolve({ model, effort }: ModelChoice): Promise<Entry & ModelTarget> {
    const owner = names.find((name) => model.startsWith(`${name}/`))
    const among = owner ? [owner] : names
    let found = await listAll(among, 'known')
    if (!found.entries.some(named(model))) found = await listAll(among, 'refresh')
    const entry = found.entries.find(named(model))
    if (!entry) throw unavailable(model, found)
    const { efforts } = entry.offer
    if (effort && !efforts.includes(effort)) {
      const remedy = efforts.length > 0 ? `Choose one of ${efforts.join(', ')}.` : 'It takes none.'
      throw new Problem('invalid', `${entry.id} has no effort "${effort}". ${remedy}`)
    }
    return { ...entry, effort: effort || undefined }
  }

  return {
    async list() {
      const { entries, failures } = await listAll(names, 'refresh')
      if (entries.length === 0 && failures.length > 0) throw failures[0]
      const first = preferred ? entries.filter(named(preferred)) : []
      return [...new Set([...first, ...entries])].map(describe)
    },
    async open(choice) {
      const { id, offer, source, access } = await resolve(choice)
      const { provider, url } = source
      return {
        id,
        capacity: offer.capacity,
        isTextOnly: offer.isTextOnly,
        ...(await provider.details?.(connectProvider(provider, url, access), offer)),
        // Resolved for each request, so that a login or a logout counts at once.
        complete: async (...request) => complete(await resolve(choice), ...request),
      }
    },
  }
}

function named(model: string): (entry: Entry) => boolean {
  return ({ id, offer }) => id === model || offer.model === model
}

/** Servers take names that they do not list: Ollama without `:latest`, OpenRouter with a suffix. */
function including(name: string, offers: readonly ListedModel[]): readonly ListedModel[] {
  const model = name.replace(/^compatible\//, '')
  const isListed = offers.some((offer) => offer.model === model)
  return isListed ? offers : [{ model, efforts: [] }, ...offers]
}

function describe({ id, offer: { model, name, capacity, efforts } }: Entry): ModelInfo {
  return { id, name: name ?? model, capacity, efforts }
}

function unavailable(model: string, { entries, failures }: Listing): Problem {
  const some = entries.slice(0, 8).map(({ id }) => id)
  const remedies = failures.map(messageOf)
  if (some.length > 0) remedies.push(`Choose another, such as ${some.join(', ')}.`)
  const remedy = remedies.join(' ') || 'Run "pharo-relay login", or give --base-url for a server.'
  return new Problem('notFound', `The model "${model}" is not available. ${remedy}`)
}

/** Sends one request. It never retries, since the user decides whether to pay for another. */
async function complete(
  { source: { provider, url }, access, offer, effort }: ModelTarget,
  input: ModelPrompt,
  signal: AbortSignal,
  preview?: Preview,
): Promise<ModelResponse> {
  const author = `${url} ${offer.model}`
  const done = new AbortController()
  try {
    const model = await provider.load(connectProvider(provider, url, access), offer.model)
    const call = provider.adapt(toCall(input, author), offer, effort)
    const abortSignal = AbortSignal.any([signal, done.signal])
    const { stream } = await model.doStream({ ...call, abortSignal })
    return await readReply(stream, { provider, author }, preview)
  } catch (error) {
    signal.throwIfAborted()
    // The library's errors carry the whole request, so they are not kept as a cause.
    throw problemIn(error) ?? incomplete(provider, error)
  } finally {
    done.abort()
  }
}
