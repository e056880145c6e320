import { once } from 'node:events'
import { createServer } from 'node:http'
import { type AddressInfo, connect, type Socket } from 'node:net'

/** The network between a phone and its relay, which a test can cut, and the deploys behind it. */
export async function startGateway(relayUrl: string) {
  const relay = new URL(relayUrl)
  const sockets = new Set<Socket>()
  let reachable = true
  let upgraded = false
  /** Answers that take the place of the relay's, by path. */
  const files = new Map<string, { type: string; text: string }>()

  const server = createServer(async (request, response) => {
    const { method, headers, url = '/' } = request
    const body = method === 'GET' ? undefined : Buffer.concat(await request.toArray())
    const file = files.get(url)
    if (file) {
      const kept = { 'content-type': file.type, 'cache-control': 'max-age=31536000, immutable' }
      return response.writeHead(200, kept).end(file.text)
    }
    // Like the relay, it serves only the build that is deployed.
    if (upgraded && /^\/assets\/(?!.*-next\.)/.test(url)) return response.writeHead(404).end()
    const answer = await fetch(new URL(url.replace('-next.', '.'), relay), {
      method,
      body,
      headers: Object.entries(headers).filter(([name]) =>
        ['authorization', 'content-type'].includes(name),
      ) as [string, string][],
    }).catch(() => undefined)
    if (!answer) return response.destroy()
    const type = answer.headers.get('content-type') ?? ''
    const bytes = Buffer.from(await answer.arrayBuffer())
    response.writeHead(answer.status, {
      'content-type': type,
      'content-security-policy': answer.headers.get('content-security-policy') ?? '',
    })
    return response.end(upgraded && /html|script/.test(type) ? asNextBuild(`${bytes}`) : bytes)
  })
  server.on('connection', (socket) => {
    if (!reachable) socket.destroy()
    sockets.add(socket.on('close', () => sockets.delete(socket)))
  })
  server.on('upgrade', ({ url, headers }, socket) => {
    const upstream = connect(Number(relay.port), relay.hostname)
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`)
    upstream.write(`GET ${url} HTTP/1.1\r\n${lines.join('')}\r\n`)
    socket.pipe(upstream).pipe(socket)
    for (const event of ['close', 'error']) {
      socket.on(event, () => upstream.destroy())
      upstream.on(event, () => socket.destroy())
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const closeSockets = () => {
    for (const socket of sockets) socket.destroy()
  }

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    files,
    cut() {
      reachable = false
      closeSockets()
    },
    mend() {
      reachable = true
    },
    deploy() {
      upgraded = true
      closeSockets()
    },
    stop() {
      server.close()
      closeSockets()
    },
  }
}

/** Gives the build a new version, and each of its assets a new name. */
function asNextBuild(text: string) {
  return text
    .replaceAll(/(-[\w-]{8})\.(js|css)\b/g, '$1-next.$2')
    .replace(/("?version"?: ?["`])(?=[\w-]+["`],\s*"?entry)/, '$1next-')
}
