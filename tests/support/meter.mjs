// Runs in workerd, around the built Worker. It counts what Cloudflare bills, fails in the words of
// the free plan when told to, and lets a test set the time. Locally all objects share this module.
import { DurableObject } from 'cloudflare:workers'
import worker, * as built from './index.js'

const HIBERNATE_AFTER_MS = 10_000
const DELETION = Symbol()
const realNow = Date.now

let limit = 'none'
/** While it is full, a write of fewer characters still fits in the pages that are there. */
let room = 0
/** Once it is set, this is the time for every object, and the meter rings their alarms. */
let now
const alarms = new Map()
/** By unit, then by cause. */
const counts = {}
let running = 0

Date.now = () => now ?? realNow()

const exceeded = (what) => new Error(`Exceeded allowed ${what} in Durable Objects free tier.`)

function count(unit, cause, amount = 1) {
  if (amount === 0) return
  counts[unit] ??= {}
  counts[unit][cause] = (counts[unit][cause] ?? 0) + amount
}

function around(target, method, wrapper) {
  const real = target[method].bind(target)
  target[method] = (...args) => wrapper(real, ...args)
}

function mayWrite(values = []) {
  if (limit === 'rows') throw exceeded('rows written')
  if (limit !== 'full' || values === DELETION || JSON.stringify(values).length < room) return
  const { message } = exceeded('bytes stored')
  throw new Error(`${message} Only writes shrinking your database size are allowed.`)
}

function meterTables(kind, sql) {
  around(sql, 'exec', (exec, query, ...values) => {
    if (!/^\s*SELECT/i.test(query)) mayWrite(/^DELETE/.test(query) ? DELETION : values)
    const sizeBefore = sql.databaseSize
    const cursor = exec(query, ...values)
    const table = /(?:FROM|INTO|TABLE|UPDATE) (\w+)/.exec(query)?.[1]
    const cause = `${kind} ${table}`
    count('stored', cause, sql.databaseSize - sizeBefore)
    // By then its reader has taken all that it wants.
    queueMicrotask(() => {
      count('written', cause, cursor.rowsWritten)
      count('read', /\bid = \?/.test(query) ? `${cause} by id` : cause, cursor.rowsRead)
    })
    return cursor
  })
}

function meterValues(kind, store) {
  const causeOf = (key) => `${kind} ${key.split('/').slice(0, 2).join(' ').trim()}`
  around(store, 'put', (put, key, value) => {
    mayWrite([value])
    count('written', causeOf(key))
    return put(key, value)
  })
  around(store, 'delete', (remove, key) => {
    const existed = remove(key)
    if (existed) count('written', causeOf(key))
    return existed
  })
  around(store, 'get', (get, key) => {
    count('read', causeOf(key))
    return get(key)
  })
}

function meterLists(kind, kv) {
  around(kv, 'list', (list, options) => {
    const found = [...list(options)]
    count('read', `${kind} lists`, Math.max(1, found.length))
    return found
  })
}

function meterAlarm(kind, { id, storage }) {
  const key = `${kind} ${id}`
  around(storage, 'getAlarm', async (get) => {
    count('read', `${kind} alarm`)
    return now === undefined ? get() : (alarms.get(key) ?? null)
  })
  around(storage, 'setAlarm', (set, dueAt) => {
    mayWrite()
    count('written', `${kind} alarm`)
    if (now === undefined) return set(dueAt)
    alarms.set(key, dueAt)
    return Promise.resolve()
  })
}

function metered(kind) {
  const Product = built[kind]
  // Devices loads its state as it is made, so only the runtime can make it again.
  const hibernates = kind !== 'Devices'

  class Metered extends DurableObject {
    #product
    #lastEventAt = Date.now()
    #events = 0
    #busySince = 0

    constructor(ctx, env) {
      super(ctx, env)
      meterTables(kind, ctx.storage.sql)
      meterValues(kind, ctx.storage)
      meterValues(kind, ctx.storage.kv)
      meterLists(kind, ctx.storage.kv)
      meterAlarm(kind, ctx)
      around(ctx, 'getWebSocketAutoResponseTimestamp', (lastPing, socket) =>
        now === undefined ? lastPing(socket) : new Date(now),
      )
      around(ctx, 'waitUntil', (_, work) => this.#stayAwake(work))
      this.#product = new Product(ctx, env)
    }

    ring() {
      return this.handle('alarm', [])
    }

    async handle(event, args) {
      const quietMs = Date.now() - this.#lastEventAt
      this.#lastEventAt = Date.now()
      count('residentMs', kind, Math.min(quietMs, HIBERNATE_AFTER_MS))
      if (now !== undefined && hibernates && quietMs > HIBERNATE_AFTER_MS) {
        // As in the runtime, no event is delivered while a constructor's reads are under way.
        await this.ctx.blockConcurrencyWhile(async () => {
          this.#product = new Product(this.ctx, this.env)
        })
      }
      if (event === 'webSocketMessage') count('messages', kind)
      else count('requests', `${kind} ${event}`)
      const outcome = (async () => this.#product[event](...args))()
      void this.#stayAwake(outcome)
      return outcome
    }

    /** Until `work` is done, and its writes are on disk. */
    async #stayAwake(work) {
      running++
      if (this.#events++ === 0) this.#busySince = realNow()
      await Promise.allSettled([work])
      await this.ctx.storage.sync()
      if (--this.#events === 0) count('awakeMs', kind, realNow() - this.#busySince)
      running--
    }
  }

  const events = hibernates ? Object.getOwnPropertyNames(Product.prototype) : ['fetch', 'alarm']
  for (const event of events.filter((name) => name !== 'constructor')) {
    Metered.prototype[event] = function (...args) {
      return this.handle(event, args)
    }
  }
  return Metered
}

export const Topic = metered('Topic')
export const Workspace = metered('Workspace')
export const Devices = metered('Devices')

async function control(orders, env) {
  limit = orders.limit ?? limit
  room = orders.room ?? room
  now = orders.now ?? now
  for (const [key, dueAt] of [...alarms]) {
    if (dueAt > now) continue
    alarms.delete(key)
    const [kind, id] = key.split(' ')
    const namespace = env[kind.toUpperCase()]
    await namespace.get(namespace.idFromString(id)).ring()
  }
  return Response.json({ counts, running, dueAt: Math.min(...alarms.values()) })
}

const refusing = {
  idFromName: (name) => name,
  get: () => ({ fetch: () => Promise.reject(exceeded('volume of requests')) }),
}

export default {
  async fetch(request, env, ctx) {
    const { pathname } = new URL(request.url)
    if (pathname === '/api/meter') return control(await request.json(), env)
    if (limit === 'worker') return new Response('error code: 1027', { status: 429 })
    count('worker', pathname.split('/')[2])
    return worker.fetch(request, limit === 'objects' ? { ...env, DEVICES: refusing } : env, ctx)
  },
}
