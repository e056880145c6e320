import { type ChildProcess, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { WebSocket } from 'ws'
import { AGENT, type Contender, type Viewer } from './contender.ts'

const HOP = fileURLToPath(new URL('floor-hop.mjs', import.meta.url))

/**
 * The same processes and hops as ours, with nothing sealed: viewers speak raw ACP. It stores
 * nothing, unless it `flushes` at both hops as ours does.
 */
export async function startFloor({ flushes = false } = {}): Promise<Contender> {
  const folder = flushes ? await mkdtemp(join(tmpdir(), 'floor-')) : undefined
  const env = { ...process.env, FLUSH_TO: folder }
  const hops: ChildProcess[] = []
  const startHop = async (...args: string[]) => {
    const hop = spawn(process.execPath, [HOP, ...args], { env, stdio: ['pipe', 'pipe', 'inherit'] })
    hops.push(hop)
    return String(await once(hop.stdout, 'data')).trim()
  }
  const port = await startHop('forward')
  return {
    async open() {
      const url = `ws://127.0.0.1:${port}/${randomUUID()}`
      await startHop('pipe', `${url}/runner`, AGENT)
      return { view: () => viewerAt(`${url}/viewer`) }
    },
    async stop() {
      for (const hop of hops) hop.kill()
      await Promise.all(hops.map((hop) => once(hop, 'exit')))
      if (folder) await rm(folder, { recursive: true })
    },
  }
}

async function viewerAt(url: string): Promise<Viewer> {
  const socket = new WebSocket(url)
  const send = (message: object) => socket.send(JSON.stringify({ jsonrpc: '2.0', ...message }))
  const viewer: Viewer = {
    prompt: (text) =>
      send({ id: 1, method: 'session/prompt', params: { prompt: [{ type: 'text', text }] } }),
  }
  socket.on('message', (data) => {
    const { id, method, params } = JSON.parse(String(data))
    const { listener } = viewer
    if (!method) listener?.turnEnded()
    else if (method === 'session/request_permission') {
      const outcome = { outcome: 'selected', optionId: 'allow' }
      listener?.request(params.toolCall.title, () => send({ id, result: { outcome } }))
    } else if (params.update.status === 'completed') listener?.toolFinished()
    else if (params.update.content) listener?.text(params.update.content.text)
  })
  await once(socket, 'open')
  return viewer
}
