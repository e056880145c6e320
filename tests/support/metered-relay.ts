import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Miniflare, Response } from 'miniflare'
import { workerOptions } from '../../runner/hosting/serve/worker-options.ts'
import { BIN } from './processes.ts'

export type Limit = 'rows' | 'full' | 'objects' | 'worker' | 'none'

/** `messages` come on sockets, and `requests` are all other events of objects. */
type Unit =
  | 'written'
  | 'read'
  | 'stored'
  | 'worker'
  | 'requests'
  | 'messages'
  | 'pushes'
  | 'awakeMs'
  | 'residentMs'

/** Each unit by its causes, such as `Topic log`. */
export type Counts = Partial<Record<Unit, Record<string, number>>>

export interface Reading {
  readonly counts: Counts
  /** How many events the objects are handling. */
  readonly running: number
  /** The next alarm, once the time has been set. */
  readonly dueAt: number | null
}

export function total(causes: Record<string, number> = {}, prefix = '') {
  const chosen = Object.entries(causes).filter(([cause]) => cause.startsWith(prefix))
  return chosen.reduce((sum, [, amount]) => sum + amount, 0)
}

/** A relay on real workerd inside meter.mjs. Its pushes are all taken, and go nowhere. */
export async function startMeteredRelay() {
  const dist = join(BIN, '../..')
  const secret = 'the secret of a metered relay'
  const module = async (name, source) => ({
    type: 'ESModule',
    path: join(dist, 'worker', name),
    contents: await readFile(source, 'utf8'),
  })
  const pushes = { taken: 0 }
  const miniflare = new Miniflare({
    ...workerOptions(dist, secret),
    modules: [
      await module('meter.js', new URL('meter.mjs', import.meta.url)),
      await module('index.js', join(dist, 'worker', 'index.js')),
    ],
    async outboundService(request) {
      await request.arrayBuffer()
      pushes.taken++
      return new Response(null, { status: 201 })
    },
    assets: undefined,
    host: '127.0.0.1',
    port: 0,
    cf: false,
  })
  const url = (await miniflare.ready).origin

  async function control(orders: object): Promise<Reading> {
    const response = await fetch(`${url}/api/meter`, {
      method: 'POST',
      body: JSON.stringify(orders),
    })
    const reading = await response.json()
    return { ...reading, counts: { ...reading.counts, pushes: { ...pushes } } }
  }

  return {
    url,
    secret,
    reach: async (limit: Limit, { room = 0 } = {}) => void (await control({ limit, room })),
    read: () => control({}),
    /** Stops the objects' clock at `now`, and rings the alarms that are due. */
    readAt: (now: number) => control({ now }),
    stop: () => miniflare.dispose(),
  }
}
