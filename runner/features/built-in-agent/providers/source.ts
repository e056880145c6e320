import { createHash } from 'node:crypto'
import { dirname, join } from 'node:path'
import * as z from 'zod/mini'
import { Problem } from '../../../../shared/protocol/problem.ts'
import {
  makePrivateFolder,
  readPrivateJson,
  writePrivateJson,
} from '../../../system/files/private.ts'
import type { Access } from '../login/types.ts'
import { connectProvider } from './connection.ts'
import { ListedModel, type Provider } from './provider.ts'

const LIST_TIMEOUT_MS = 10_000
const Stored = z.object({ version: z.literal(1), offers: z.array(ListedModel) })

export interface ModelListing {
  readonly offers: readonly ListedModel[]
  /** Why the refresh failed, if this list is out of date. */
  readonly failure?: unknown
}

/** A provider at an address, and the last list of models that it gave. */
export class ModelSource {
  readonly provider: Provider
  readonly url: string
  readonly #file: string
  #last?: ModelListing

  constructor(provider: Provider, url: string, cacheDir: string) {
    this.provider = provider
    this.url = url
    const digest = createHash('sha256').update(`${provider.listPath} ${url}`).digest('hex')
    this.#file = join(cacheDir, `models-${digest.slice(0, 16)}.json`)
  }

  /** Asks the provider only if this process has not yet. */
  async known(access: Access | undefined): Promise<ModelListing> {
    return this.#last ?? this.refresh(access)
  }

  async refresh(access: Access | undefined): Promise<ModelListing> {
    try {
      const offers = await this.#fetch(access)
      this.#last = { offers }
      // The copy only matters in an outage, so a full disk does not stop the agent.
      await this.#store(offers).catch(() => {})
    } catch (failure) {
      this.#last = { offers: this.#last?.offers ?? (await this.#stored()), failure }
    }
    return this.#last
  }

  async #fetch(access: Access | undefined): Promise<ListedModel[]> {
    const { provider, url } = this
    const signal = AbortSignal.timeout(LIST_TIMEOUT_MS)
    const response = await connectProvider(provider, url, access).fetch(url + provider.listPath, {
      signal,
    })
    try {
      return provider.readOffers(await response.json())
    } catch {
      const cause = `${provider.label} at ${url} gave no list of models.`
      throw new Problem('failed', `${cause} Check the address, or try again.`)
    }
  }

  async #store(offers: ListedModel[]): Promise<void> {
    await makePrivateFolder(dirname(this.#file))
    await writePrivateJson(this.#file, { version: 1, offers })
  }

  async #stored(): Promise<ListedModel[]> {
    const stored = await readPrivateJson(this.#file).catch(() => undefined)
    return Stored.safeParse(stored).data?.offers ?? []
  }
}
