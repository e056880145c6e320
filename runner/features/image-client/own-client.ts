import type { Platform } from '../../../shared/client/platform/platform.ts'
import { RelayClient } from '../../../shared/client/relay-client.ts'
import { Problem } from '../../../shared/protocol/problem.ts'

const CONNECT_MS = 10_000

/** The client through which calls act, as any device does. It is opened when first needed. */
export class OwnClient {
  readonly #platform: Platform
  #opened: Promise<RelayClient | undefined> | undefined

  constructor(platform: Platform) {
    this.#platform = platform
  }

  async get(): Promise<RelayClient> {
    this.#opened ??= RelayClient.open(this.#platform)
    const client = await this.#opened
    if (!client) throw new Problem('offline', 'This runner has left its relay. Pair it again.')
    await client.ready(AbortSignal.timeout(CONNECT_MS)).catch((cause) => {
      throw new Problem('offline', 'The relay cannot be reached. Try again later.', { cause })
    })
    return client
  }

  async close(): Promise<void> {
    const client = await this.#opened
    client?.close()
  }
}
