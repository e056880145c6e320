// Stands in for Cloudflare's edge: ends TLS on port 443, and hands on to the relay on loopback.
import { readFileSync } from 'node:fs'
import { request } from 'node:http'
import { createServer } from 'node:https'
import { connect } from 'node:net'
import { pipeline } from 'node:stream'

const [key, cert, target] = process.argv.slice(2)
const relay = new URL(target)
const ignore = () => {}

/** A local relay answers only at its loopback address. A foreign origin stays foreign. */
function readdress({ headers }) {
  const isOwn = headers.origin === `https://${headers.host}`
  return { ...headers, host: relay.host, ...(isOwn && { origin: relay.origin }) }
}

createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (incoming, outgoing) => {
  const options = { path: incoming.url, method: incoming.method, headers: readdress(incoming) }
  const onward = request(relay, options, (reply) => {
    pipeline(reply, outgoing.writeHead(reply.statusCode, reply.headers), ignore)
  })
  pipeline(incoming, onward, ignore)
})
  .on('upgrade', (incoming, socket) => {
    const headers = Object.entries(readdress(incoming)).map(([name, value]) => `${name}: ${value}`)
    const onward = connect(Number(relay.port), relay.hostname)
    onward.write([`GET ${incoming.url} HTTP/1.1`, ...headers, '', ''].join('\r\n'))
    pipeline(socket, onward, ignore)
    pipeline(onward, socket, ignore)
  })
  .listen(443, () => console.log('ready'))
