import { once } from 'node:events'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { Miniflare } from 'miniflare'
import { WebSocket } from 'ws'
import { workerOptions } from '../../../runner/hosting/serve/worker-options.ts'
import { toolCall } from './feed.ts'

const EVENTS_IN_FLIGHT = 32

/** partyserver on the workerd that the relay runs on, with its objects stored under `dir`. */
export async function startPartyserver(dir: string) {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL('party-worker.ts', import.meta.url))],
    bundle: true,
    format: 'esm',
    external: ['cloudflare:workers'],
    write: false,
  })
  const miniflare = new Miniflare({
    modules: [{ type: 'ESModule', path: 'party.js', contents: outputFiles[0].text }],
    compatibilityDate: workerOptions(dir, '').compatibilityDate,
    durableObjects: { Room: { className: 'Room', useSQLite: true } },
    durableObjectsPersist: join(dir, 'partyserver'),
    host: '127.0.0.1',
    port: 0,
    cf: false,
  })
  const { host } = await miniflare.ready
  return {
    room: (viewers: number) => openRoom(`ws://${host}/parties/room/for-${viewers}`, viewers),
    stop: () => miniflare.dispose(),
  }
}

async function openRoom(url: string, viewers: number) {
  const sockets: WebSocket[] = []
  while (sockets.length <= viewers) {
    const socket = new WebSocket(url, { perMessageDeflate: false })
    await once(socket, 'open')
    sockets.push(socket)
  }
  const [writer, ...readers] = sockets
  return {
    /** Resolves when every viewer has every event. */
    async relay(events: number) {
      const first = Date.now()
      let sent = 0
      const sendNext = () => {
        if (sent < events)
          writer.send(JSON.stringify(toolCall({ item: first + sent++, at: first })))
      }
      const received = readers.map((reader) => receive(reader, first, events))
      writer.on('message', sendNext)
      for (let slot = 0; slot < EVENTS_IN_FLIGHT; slot++) sendNext()
      await Promise.all(received)
      writer.off('message', sendNext)
    },
    close() {
      for (const socket of sockets) socket.terminate()
    },
  }
}

function receive(reader: WebSocket, first: number, events: number) {
  return new Promise<void>((resolve, reject) => {
    let next = first
    reader.removeAllListeners()
    reader.on('close', () => reject(new Error('partyserver dropped a viewer.')))
    reader.on('message', (data) => {
      if (JSON.parse(String(data)).item !== next++) reject(new Error('partyserver lost an event.'))
      if (next === first + events) resolve()
    })
  })
}
