import { type ChildProcess, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { Agent, type IncomingMessage, request } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { freePort } from '../../../runner/image/managed/launch-vm.ts'
import { installOnce } from '../../support/install.ts'
import { type Env, minimalEnv } from '../../support/processes.ts'
import { IS_APART } from '../apart.ts'
import { AGENT, type Contender, type Conversation, type Viewer } from './contender.ts'

const VERSION = '0.30.7'
const FOLDER = fileURLToPath(new URL(`../../../.cache/hapi-${VERSION}`, import.meta.url))
const BUILD = `@twsxtd/hapi-${process.platform}-${process.arch}`
const PROGRAM = join(FOLDER, 'node_modules', BUILD, 'bin', 'hapi')
const START_MS = 30_000

/** A measure that starts HAPI exports this as `installPeer`. */
export const installHapi = () => installOnce(FOLDER, `@twsxtd/hapi@${VERSION}`)

/** Undefined where HAPI could not be installed. */
export async function startHapi(): Promise<Hapi | undefined> {
  if (!IS_APART) throw new Error('A measure that starts HAPI must export `installPeer`.')
  if (!existsSync(PROGRAM)) return undefined
  const hapi = new Hapi(await mkdtemp(join(tmpdir(), 'hapi-')), await freePort())
  try {
    await hapi.start()
    return hapi
  } catch (error) {
    await hapi.stop()
    throw error
  }
}

/** HAPI's hub, and one of its CLI processes for each session. */
export class Hapi implements Contender {
  readonly url: string
  /** Its web app signs in with this. */
  readonly accessToken = randomUUID()
  readonly #home: string
  readonly #env: Env
  readonly #http = new Agent({ keepAlive: true })
  readonly #processes: ChildProcess[] = []
  readonly #sessions = new Set<string>()
  #token = ''

  constructor(home: string, port: number) {
    this.#home = home
    this.url = `http://127.0.0.1:${port}`
    this.#env = {
      ...minimalEnv(home),
      TMPDIR: home,
      DO_NOT_TRACK: '1',
      CLI_API_TOKEN: this.accessToken,
      HAPI_API_URL: this.url,
      HAPI_LISTEN_HOST: '127.0.0.1',
      HAPI_LISTEN_PORT: String(port),
      HAPI_IOS_PUSH: 'off',
      HAPI_DSH_ACP_COMMAND: process.execPath,
      HAPI_DSH_ACP_ARGS_JSON: JSON.stringify([AGENT]),
    }
  }

  async start() {
    const hub = this.#spawn('hub', '--no-relay')
    const login = { accessToken: this.accessToken }
    this.#token = await eventually(hub, async () => (await this.#call('/api/auth', login)).token)
  }

  /** `pid` is the session's CLI process, of which the agent is a child. */
  async open(): Promise<Conversation & { id: string; pid: number }> {
    const cli = this.#spawn('dsh', '--hapi-starting-mode', 'remote')
    const id: string = await eventually(cli, async () => {
      const { sessions } = await this.#call('/api/sessions')
      return sessions.find(({ id, active }) => active && !this.#sessions.has(id))?.id
    })
    this.#sessions.add(id)
    return { id, pid: cli.pid as number, view: () => this.#view(id) }
  }

  async stop() {
    this.#http.destroy()
    for (const child of this.#processes.toReversed()) {
      if (hasEnded(child)) continue
      const exited = once(child, 'exit')
      child.kill('SIGKILL')
      await exited
    }
    await rm(this.#home, { recursive: true, force: true, maxRetries: 5 })
  }

  async #view(session: string): Promise<Viewer> {
    const post = (path: string, body: object) =>
      void this.#call(`/api/sessions/${session}${path}`, body)
    const viewer: Viewer = { prompt: (text) => post('/messages', { text, localId: randomUUID() }) }
    const asked = new Set<string>()
    const query = new URLSearchParams({
      token: this.#token,
      visibility: 'visible',
      sessionId: session,
    })
    const input = await this.#request(`/api/events?${query}`)
    const lines = createInterface({ input }).on('error', () => {})
    lines.on('line', (line) => {
      if (!line.startsWith('data:')) return
      const event = JSON.parse(line.slice('data:'.length))
      const data = event.message?.content?.content?.data
      if (data?.type === 'message') viewer.listener?.text(data.message)
      if (data?.type === 'tool-call-result') viewer.listener?.toolFinished()
      if (data?.type === 'ready') viewer.listener?.turnEnded()
      for (const [key, asking] of Object.entries(event.data?.agentState?.value?.requests ?? {})) {
        if (asked.has(key)) continue
        asked.add(key)
        const allow = () => post(`/permissions/${key}/approve`, { decision: 'approved' })
        viewer.listener?.request(JSON.stringify(asking), allow)
      }
    })
    return viewer
  }

  #spawn(...args: string[]) {
    const child = spawn(PROGRAM, args, { env: this.#env, cwd: this.#home, stdio: 'ignore' })
    this.#processes.push(child)
    return child
  }

  async #call(path: string, body?: object) {
    return Object(await json(await this.#request(path, body)))
  }

  /** Plain `node:http` on a kept connection, which costs HAPI less than `fetch` would. */
  async #request(path: string, body?: object): Promise<IncomingMessage> {
    const headers = { authorization: `Bearer ${this.#token}`, 'content-type': 'application/json' }
    const options = { method: body ? 'POST' : 'GET', headers, agent: this.#http }
    const sent = request(this.url + path, options).end(body && JSON.stringify(body))
    const [response] = await once(sent, 'response')
    if (response.statusCode !== 200) throw new Error(`HAPI answered ${response.statusCode}.`)
    return response
  }
}

const hasEnded = (child: ChildProcess) => child.exitCode !== null || child.signalCode !== null

async function eventually<T>(child: ChildProcess, ask: () => Promise<T | undefined>): Promise<T> {
  const deadline = Date.now() + START_MS
  while (Date.now() < deadline && !hasEnded(child)) {
    const answer = await ask().catch(() => undefined)
    if (answer) return answer
    await sleep(50)
  }
  throw new Error(`\`hapi ${child.spawnargs[1]}\` did not start.`)
}
