// Ollama silently drops the oldest messages that do not fit its context, which is 4,096 tokens on
// most machines. Only its own API tells the size, and only for a model that is loaded.
import * as z from 'zod/mini'
import { type Connection, lenient, type ModelDetails, TokenCount } from './provider.ts'

const ANSWER_TIMEOUT_MS = 10_000
const LOAD_TIMEOUT_MS = 300_000

const CAPACITY_REMEDY =
  "Raise the context length in Ollama's settings, or start it with OLLAMA_CONTEXT_LENGTH=64000."

const Loaded = z.object({
  models: z.array(z.object({ name: z.string(), context_length: TokenCount })),
})
const Shown = z.object({ capabilities: lenient(z.array(z.string())) })

/** Undefined if the server is not Ollama, or fails: the request for a reply then says why. */
export async function ollamaDetails(
  { url, fetch }: Connection,
  model: string,
): Promise<ModelDetails | undefined> {
  async function call(method: string, path: string, ms = ANSWER_TIMEOUT_MS): Promise<unknown> {
    const response = await fetch(`${url.replace(/\/v1$/, '')}/api/${path}`, {
      method,
      headers: { 'content-type': 'application/json' },
      body: method === 'POST' ? JSON.stringify({ model, stream: false }) : undefined,
      signal: AbortSignal.timeout(ms),
    })
    return response.json()
  }
  async function loadedCapacity(): Promise<number | undefined> {
    const names = [model, `${model}:latest`].map((name) => name.toLowerCase())
    const { models } = Loaded.parse(await call('GET', 'ps'))
    return models.find(({ name }) => names.includes(name.toLowerCase()))?.context_length
  }

  try {
    let capacity = await loadedCapacity()
    if (!capacity) {
      // With no prompt, this only loads the model, as the next request would have to.
      await call('POST', 'generate', LOAD_TIMEOUT_MS)
      capacity = await loadedCapacity()
    }
    const { capabilities } = Shown.parse(await call('POST', 'show'))
    const isTextOnly = capabilities && !capabilities.includes('vision')
    return { capacity, capacityRemedy: CAPACITY_REMEDY, isTextOnly }
  } catch {
    return undefined
  }
}
