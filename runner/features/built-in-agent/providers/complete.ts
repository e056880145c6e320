import type { ModelPrompt, ModelResponse, Preview } from '../core/model.ts'
import type { Access } from '../login/types.ts'
import { connectProvider } from './connection.ts'
import { incomplete, problemIn } from './failures.ts'
import { toCall } from './prompt.ts'
import type { ListedModel } from './provider.ts'
import { readReply } from './reply.ts'
import type { ModelSource } from './source.ts'

export interface ModelTarget {
  readonly source: ModelSource
  readonly access: Access | undefined
  readonly offer: ListedModel
  readonly effort: string | undefined
}

/** Sends one request. It never retries, since the user decides whether to pay for another. */
export async function complete(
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
