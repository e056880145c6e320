import { expect, test } from 'vitest'
import * as z from 'zod/mini'
import { Membership } from '../../shared/client/device/membership.ts'
import type { Platform } from '../../shared/client/platform/platform.ts'
import { places } from '../../shared/crypto/places.ts'
import { Serial } from '../../shared/support/serial.ts'
import { missingFrom, replay } from './recording.ts'
import { readPart, VERSIONS } from './sets.ts'
import { CONVERSATION, converse, emptyRelay } from './wire.ts'

test.each(VERSIONS)(
  "the client and runner of %s get their answers from today's relay",
  async (version) => {
    const { acts, answers } = readPart(version, 'wire')
    const today = await replay((await emptyRelay()).url, acts)
    await expect.poll(() => missingFrom(today, answers)).toEqual([])
  },
)

const withNewFields = (value) =>
  JSON.stringify(value, (key, each) =>
    each?.constructor === Object && key !== 'added' ? { ...each, added: { later: true } } : each,
  )

/** Adds a field to every object, a frame before every frame, and an entry and a piece to every batch. */
function behindNewerRelay(platform: Platform): Platform {
  async function enrich(frame, topic) {
    if (frame.type !== 'batch') return frame
    const { keyring } = await Membership.load(platform)
    const { seq, body } = frame.row
    const entries = await keyring.open(places.row(topic, seq), body, z.array(z.unknown()))
    const more = JSON.parse(withNewFields([{ kind: 'poll', item: 9000 + seq, at: 1 }, ...entries]))
    const piece = { key: 'poll', seq, body: await keyring.seal(places.head(topic, 'poll', seq), 1) }
    const row = { seq, body: await keyring.seal(places.row(topic, seq), more) }
    return { ...frame, row, head: [piece, ...frame.head] }
  }
  return {
    ...platform,
    async fetch(url, init) {
      const response = await platform.fetch(url, init)
      const text = withNewFields(JSON.parse(await response.text()))
      return { ok: response.ok, status: response.status, text: async () => text }
    },
    dial(url, protocols, events) {
      const order = new Serial()
      const message = (text) =>
        order.run(async () => {
          if (text === 'pong') return events.message(text)
          events.message('{"type":"announcement","text":"New!"}')
          events.message(withNewFields(await enrich(JSON.parse(text), url.split('/').at(-2))))
        })
      return platform.dial(url, protocols, { ...events, message })
    },
  }
}

test("today's client and runner skip what a newer relay adds", async () => {
  const { url, dir } = await emptyRelay()
  expect(await converse(url, dir, behindNewerRelay)).toEqual(CONVERSATION)
})
