import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Miniflare } from 'miniflare'
import { workerOptions } from '../../runner/serve/worker-options.ts'
import { BIN } from './processes.ts'

export type Limit = 'rows' | 'objects' | 'worker' | 'none'

/** Wraps the built Worker, and fails it in the words of Cloudflare's free plan. */
const METER = `
import worker, * as built from './index.js'
let limit = 'none'
const exceeded = (what) => new Error('Exceeded allowed ' + what + ' in Durable Objects free tier.')

function meter(target, method, writes = () => true) {
  const real = target[method].bind(target)
  target[method] = (...args) => {
    if (limit === 'rows' && writes(...args)) throw exceeded('rows written')
    return real(...args)
  }
}

const metered = (Base) => class extends Base {
  constructor(ctx, env) {
    meter(ctx.storage.sql, 'exec', (query) => !/^\\s*SELECT/i.test(query))
    meter(ctx.storage.kv, 'put')
    meter(ctx.storage, 'put')
    meter(ctx.storage, 'setAlarm')
    super(ctx, env)
  }
}
export const Topic = metered(built.Topic)
export const Workspace = metered(built.Workspace)
export const Devices = metered(built.Devices)

const refusing = {
  idFromName: (name) => name,
  get: () => ({ fetch: () => Promise.reject(exceeded('volume of requests')) }),
}

export default {
  fetch(request, env, ctx) {
    const asked = new URL(request.url).searchParams.get('limit')
    if (asked) return new Response((limit = asked))
    if (limit === 'worker') return new Response('error code: 1027', { status: 429 })
    return worker.fetch(request, limit === 'objects' ? { ...env, DEVICES: refusing } : env, ctx)
  },
}`

/** A relay on real workerd whose daily limits a test can reach, and lift. */
export async function startMeteredRelay() {
  const dist = join(BIN, '../..')
  const secret = 'the secret of a metered relay'
  const module = (name, contents) => ({
    type: 'ESModule',
    path: join(dist, 'worker', name),
    contents,
  })
  const modules = [
    module('meter.js', METER),
    module('index.js', await readFile(join(dist, 'worker', 'index.js'), 'utf8')),
  ]
  const miniflare = new Miniflare({
    ...workerOptions(dist, secret),
    modules,
    host: '127.0.0.1',
    port: 0,
    cf: false,
  })
  const url = (await miniflare.ready).origin
  return {
    url,
    secret,
    reach: async (limit: Limit) =>
      void (await (await fetch(`${url}/api/meter?limit=${limit}`)).text()),
    stop: () => miniflare.dispose(),
  }
}
