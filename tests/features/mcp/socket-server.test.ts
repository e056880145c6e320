import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { connect } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { expect, test } from 'vitest'
import { McpSocketServer } from '../../../runner/features/mcp/socket-server.ts'

test('a home too deep for a socket still gets one, and a secret ends with its route', async () => {
  const sockets = new McpSocketServer(join(tmpdir(), 'deep'.repeat(30)))
  const path = await sockets.address()
  const route = new AbortController()
  const secret = sockets.addRoute((socket) => pipeline(socket, socket), route.signal)
  const say = (words: string) => text(connect({ path }).end(words))

  expect(await say(`${secret}echo`)).toBe('echo')
  expect(await say(secret.slice(1))).toBe('')

  const caller = connect({ path })
  caller.write(`${secret}echo`)
  await once(caller, 'data')
  route.abort()
  await once(caller, 'close')
  expect(await say(`${secret}echo`)).toBe('')

  await sockets.close()
  expect(existsSync(dirname(path))).toBe(false)
})
