import { createHash } from 'node:crypto'
import { dirname, join } from 'node:path'
import * as z from 'zod/mini'
import { Problem } from '../../../shared/protocol/problem.ts'
import { makePrivateFolder, readJsonFile, writeJsonFile } from '../../system/files/private.ts'
import type { Access } from '../login/types.ts'
import { connect } from './connection.ts'
import { Offer, type Provider } from './provider.ts'

const LIST_TIMEOUT_MS = 10_000
const Stored = z.object({ version: z.literal(1), offers: z.array(Offer) })

export interface Listing {
  readonly offers: readonly Offer[]
  /** Why these are not the newest. */
  readonly failure?: unknown
}

/** A provider at an address, and the last list of models that it gave. */
export class Source {
  readonly provider: Provider
  readonly url: string
  readonly #file: string
  #last?: Listing

  constructor(provider: Provider, url: string, cacheDir: string) {
    this.provider = provider
    this.url = url
    const digest = createHash('sha256').update(`${provider.listPath} ${url}`).digest('hex')
    this.#file = join(cacheDir, `models-${digest.slice(0, 16)}.json`)
  }

  /** Asks the provider only if this process has not yet. */
  async known(access: Access | undefined): Promise<Listing> {
    return this.#last ?? this.refresh(access)
  }

  async refresh(access: Access | undefined): Promise<Listing> {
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

  async #fetch(access: Access | undefined): Promise<Offer[]> {
    const { provider, url } = this
    const signal = AbortSignal.timeout(LIST_TIMEOUT_MS)
    const response = await connect(provider, url, access).fetch(url + provider.listPath, { signal })
    try {
      return provider.readOffers(await response.json())
    } catch {
      const cause = `${provider.label} at ${url} gave no list of models.`
      throw new Problem('failed', `${cause} Check the address, or try again.`)
    }
  }

  async #store(offers: Offer[]): Promise<void> {
    await makePrivateFolder(dirname(this.#file))
    await writeJsonFile(this.#file, { version: 1, offers })
  }

  async #stored(): Promise<Offer[]> {
    const stored = await readJsonFile(this.#file).catch(() => undefined)
    return Stored.safeParse(stored).data?.offers ?? []
  }
}
