// Stands for Cloudflare: the API calls that wrangler 4.86 makes, its OAuth token route, and
// workers.dev. What is uploaded runs in workerd, with only the bindings that the upload names.
// The product reaches workers.dev through this server as its HTTPS_PROXY, so nothing leaves loopback.
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { type AddressInfo, connect, type Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { Miniflare } from 'miniflare'
import { onTestFinished } from 'vitest'

export const ACCOUNT = { id: 'a'.repeat(32), name: 'Personal' }
const TOKEN = 'api-token'
const DOMAIN = 'example.workers.dev'

/** Wraps the Worker. The first request for each of `paths` finds its object reset by the deploy. */
const resetting = (main: string, paths: string[]) => `
  import worker from './${main}'
  export * from './${main}'
  const pending = new Set(${JSON.stringify(paths)})
  const error = new Error('Durable Object reset because its code was updated.')
  const fetch = () => Promise.reject(Object.assign(error, { retryable: true }))
  const DEVICES = { idFromName: (name) => name, get: () => ({ fetch }) }
  export default {
    fetch(request, env, ctx) {
      const isReset = pending.delete(new URL(request.url).pathname)
      return worker.fetch(request, isReset ? { ...env, DEVICES } : env, ctx)
    },
  }`

class Refusal {
  constructor(
    readonly status: number,
    readonly code: number,
    readonly message: string,
  ) {}
}

interface Binding {
  type: string
  name: string
  text: string
  class_name: string
}

interface Worker {
  script: string
  bindings: Binding[]
  classes: string[]
  migrationTag?: string
  routed: boolean
  runtime: Miniflare
}

export class Cloudflare {
  accounts = [ACCOUNT]
  subdomain: string | undefined = 'example'
  /** The paths whose first request after an upload fails, because the upload reset an object. */
  resets: string[] = []
  /** API calls, as `METHOD /path`, that are refused. */
  refuse: RegExp | undefined
  /** Called for each connection to a Worker. False drops it. */
  admit = (): boolean => true
  readonly calls: string[] = []
  readonly workers = new Map<string, Worker>()
  readonly #dir: string
  readonly #assets = new Map<string, Buffer>()
  #manifest: Record<string, { hash: string }> = {}
  readonly #tunnels = new Set<Socket>()
  readonly #server = createServer((request, response) => this.#serve(request, response))

  private constructor(dir: string) {
    this.#dir = dir
  }

  static async start() {
    const cloud = new Cloudflare(await mkdtemp(join(tmpdir(), 'cloud-')))
    onTestFinished(() => cloud.#stop())
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -keyout key.pem -out cert.pem -subj /CN=test -addext subjectAltName=DNS:*.${DOMAIN}`
    execFileSync('openssl', request.split(' '), { cwd: cloud.#dir, stdio: 'ignore' })
    cloud.#server.on('connect', (request, socket) => cloud.#tunnel(request, socket as Socket))
    await once(cloud.#server.listen(0, '127.0.0.1'), 'listening')
    return cloud
  }

  get env() {
    const url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
    return {
      CLOUDFLARE_API_BASE_URL: url,
      CLOUDFLARE_API_TOKEN: TOKEN,
      CLOUDFLARE_CF_FETCH_ENABLED: 'false',
      WRANGLER_AUTH_DOMAIN: new URL(url).host,
      WRANGLER_AUTH_URL: `${url}/oauth2/auth`,
      WRANGLER_TOKEN_URL: `${url}/oauth2/token`,
      WRANGLER_SEND_METRICS: 'false',
      WRANGLER_SEND_ERROR_REPORTS: 'false',
      WRANGLER_HIDE_BANNER: 'true',
      HTTPS_PROXY: url,
      NODE_EXTRA_CA_CERTS: join(this.#dir, 'cert.pem'),
    }
  }

  secretOf(name: string) {
    return this.workers.get(name)?.bindings.find((binding) => binding.name === 'RELAY_SECRET')?.text
  }

  get(name: string, path: string) {
    return (this.workers.get(name) as Worker).runtime.dispatchFetch(
      `https://${name}.${DOMAIN}${path}`,
    )
  }

  async delete(name: string) {
    await this.workers.get(name)?.runtime.dispose()
    this.workers.delete(name)
    await rm(join(this.#dir, name), { recursive: true })
  }

  async #stop() {
    for (const socket of this.#tunnels) socket.destroy()
    this.#server.close().closeAllConnections()
    for (const { runtime } of this.workers.values()) await runtime.dispose()
    await rm(this.#dir, { recursive: true, force: true })
  }

  async #tunnel({ url = '' }: IncomingMessage, socket: Socket) {
    this.#tunnels.add(socket.on('error', () => {}))
    const worker = this.workers.get(url.replace(`.${DOMAIN}:443`, ''))
    // A runtime that an upgrade is replacing is never ready.
    const address = worker?.routed && this.admit() && (await worker.runtime.ready.catch(() => {}))
    if (!address) return void socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n')
    const upstream = connect(Number(address.port), '127.0.0.1')
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    socket.pipe(upstream.on('error', () => socket.destroy())).pipe(socket)
  }

  async #serve(request: IncomingMessage, response: ServerResponse) {
    const call = `${request.method} ${request.url?.split('?')[0]}`
    const headers = { 'content-type': request.headers['content-type'] ?? '' }
    const body = new Response(await buffer(request), { headers })
    const send = (status: number, json: object) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json))
    this.calls.push(call)
    if (call === 'POST /oauth2/token') {
      return send(200, { access_token: TOKEN, expires_in: 3600, refresh_token: 'r', scope: 'a' })
    }
    try {
      if (request.headers.authorization !== `Bearer ${TOKEN}` && !call.endsWith('/assets/upload')) {
        throw new Refusal(401, 6003, 'Invalid request headers')
      }
      if (this.refuse?.test(call)) throw new Refusal(400, 10013, 'Refused by the test')
      send(200, { success: true, errors: [], messages: [], result: await this.#answer(call, body) })
    } catch (error) {
      const { status = 400, code = 10021, message } = error as Refusal
      send(status, { success: false, errors: [{ code, message }], messages: [], result: null })
    }
  }

  async #answer(call: string, body: Response) {
    const [, name = ''] = /\/(?:scripts|services)\/([^/]+)/.exec(call) ?? []
    const existing = () => {
      const worker = this.workers.get(name)
      if (worker) return worker
      throw new Refusal(404, 10007, 'This Worker does not exist on your account.')
    }
    const route = call
      .replace(/\/accounts\/\w+\/workers/, '')
      .replace(/(scripts|services)\/[^/]+/, '$1/*')
    switch (route) {
      case 'GET /user/tokens/verify':
        return { status: 'active' }
      case 'GET /user':
        return { email: 'user@example.com' }
      case 'GET /accounts':
        return this.accounts
      case 'GET /memberships':
        return this.accounts.map((account) => ({ account }))
      case 'GET /subdomain':
        if (this.subdomain) return { subdomain: this.subdomain }
        throw new Refusal(404, 10007, 'No workers.dev subdomain')
      case 'PUT /subdomain': {
        const { subdomain } = await body.json()
        if (subdomain !== 'example') throw new Refusal(409, 10031, 'Subdomain is unavailable')
        this.subdomain = subdomain
        return { subdomain }
      }
      case 'GET /scripts':
        return [...this.workers].map(([id, worker]) => ({ id, migration_tag: worker.migrationTag }))
      case 'GET /services/*':
        existing()
        return { default_environment: { script: { tag: name, last_deployed_from: 'wrangler' } } }
      case 'GET /scripts/*/secrets':
        return existing().bindings.flatMap(({ type, name }) =>
          type === 'secret_text' ? [{ name, type }] : [],
        )
      case 'GET /scripts/*/settings':
        return { bindings: existing().bindings }
      case 'GET /scripts/*/deployments':
        return existing() && { deployments: [] }
      case 'POST /scripts/*/deployments':
      case 'PATCH /scripts/*/script-settings':
        return existing() && { id: randomUUID() }
      case 'POST /scripts/*/assets-upload-session': {
        this.#manifest = (await body.json()).manifest
        const hashes = Object.values(this.#manifest).map(({ hash }) => hash)
        return { jwt: 'assets', buckets: [hashes.filter((hash) => !this.#assets.has(hash))] }
      }
      case 'POST /assets/upload':
        for (const [hash, file] of await body.formData()) {
          this.#assets.set(hash, Buffer.from(await (file as File).text(), 'base64'))
        }
        return { jwt: 'assets' }
      case 'PUT /scripts/*':
      case 'POST /scripts/*/versions': {
        await this.#run(name, await body.formData())
        const id = randomUUID()
        return { id, deployment_id: id, resources: { script: { etag: id } } }
      }
      case 'GET /scripts/*/subdomain':
        return { enabled: existing().routed, previews_enabled: false }
      case 'POST /scripts/*/subdomain':
        existing().routed = (await body.json()).enabled
        return { enabled: existing().routed, previews_enabled: false }
      default:
        throw new Refusal(404, 7003, `No route for ${call}`)
    }
  }

  async #run(name: string, form: FormData) {
    if (!this.subdomain) {
      throw new Refusal(403, 10063, 'You need a workers.dev subdomain in order to proceed.')
    }
    const metadata = JSON.parse(form.get('metadata') as string)
    const old = this.workers.get(name)
    const steps: Record<string, string[]>[] = metadata.migrations?.steps ?? []
    if (steps.some((step) => step.new_classes)) {
      throw new Refusal(403, 10097, 'The free plan has only SQLite objects.')
    }
    if (metadata.migrations && metadata.migrations.old_tag !== old?.migrationTag) {
      throw new Refusal(412, 10079, 'Migration tag precondition failed.')
    }
    const classes = [...(old?.classes ?? []), ...steps.flatMap((step) => step.new_sqlite_classes)]
    const kept = old?.bindings.filter(({ type }) => metadata.keep_bindings?.includes(type)) ?? []
    const bindings: Binding[] = [...metadata.bindings, ...kept]
    const objects = bindings.filter(({ type }) => type === 'durable_object_namespace')
    const unknown = objects.find(({ class_name }) => !classes.includes(class_name))
    if (unknown) throw new Refusal(400, 10061, `No migration makes ${unknown.class_name}.`)

    await old?.runtime.dispose()
    const { run_worker_first, not_found_handling } = metadata.assets.config
    const script = await (form.get(metadata.main_module) as File).text()
    const runtime = new Miniflare({
      name,
      cf: false,
      host: '127.0.0.1',
      port: 0,
      httpsKey: await readFile(join(this.#dir, 'key.pem'), 'utf8'),
      httpsCert: await readFile(join(this.#dir, 'cert.pem'), 'utf8'),
      modules: [
        {
          type: 'ESModule',
          path: 'entry.js',
          contents: resetting(metadata.main_module, this.resets),
        },
        { type: 'ESModule', path: metadata.main_module, contents: script },
      ],
      compatibilityDate: metadata.compatibility_date,
      compatibilityFlags: metadata.compatibility_flags,
      bindings: Object.fromEntries(
        bindings.flatMap(({ name, text }) => (text ? [[name, text]] : [])).reverse(),
      ),
      durableObjects: Object.fromEntries(
        objects.map(({ name, class_name }) => [name, { className: class_name, useSQLite: true }]),
      ),
      durableObjectsPersist: join(this.#dir, name, 'objects'),
      assets: {
        directory: await this.#layOut(name, metadata.assets.config._headers),
        binding: bindings.find(({ type }) => type === 'assets')?.name,
        routerConfig: { has_user_worker: true, static_routing: { user_worker: run_worker_first } },
        assetConfig: { not_found_handling, has_static_routing: true },
      },
    })
    const migrationTag = metadata.migrations?.new_tag ?? old?.migrationTag
    const routed = old?.routed ?? false
    this.workers.set(name, { script, bindings, classes, migrationTag, routed, runtime })
    await runtime.ready
  }

  async #layOut(name: string, headers = '') {
    const folder = join(this.#dir, name, 'assets')
    for (const [path, { hash }] of Object.entries(this.#manifest)) {
      await mkdir(dirname(join(folder, path)), { recursive: true })
      await writeFile(join(folder, path), this.#assets.get(hash) as Buffer)
    }
    await writeFile(join(folder, '_headers'), headers)
    return folder
  }
}
