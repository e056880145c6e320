import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { connect } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { expect, test } from 'vitest'
import { Switchboard } from '../../../runner/features/mcp/switchboard.ts'

test('a home too deep for a socket still gets one, and a secret ends with its line', async () => {
  const switchboard = new Switchboard(join(tmpdir(), 'deep'.repeat(30)))
  const path = await switchboard.address()
  const line = new AbortController()
  const secret = switchboard.addLine((socket) => pipeline(socket, socket), line.signal)
  const say = (words: string) => text(connect({ path }).end(words))

  expect(await say(`${secret}echo`)).toBe('echo')
  expect(await say(secret.slice(1))).toBe('')

  const caller = connect({ path })
  caller.write(`${secret}echo`)
  await once(caller, 'data')
  line.abort()
  await once(caller, 'close')
  expect(await say(`${secret}echo`)).toBe('')

  await switchboard.close()
  expect(existsSync(dirname(path))).toBe(false)
})
