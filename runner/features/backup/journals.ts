import * as z from 'zod/mini'
import type { Keyring } from '../../../shared/crypto/keyring.ts'
import { places } from '../../../shared/crypto/places.ts'
import { Count } from '../../../shared/protocol/primitives.ts'
import type { Journal } from '../../topics/journal/journal.ts'
import type { RelayCopy } from './relay-copy.ts'

const Numbered = z.array(z.object({ item: Count }))

/**
 * Squares a journal with a relay whose log went on after the backup. The runner would otherwise
 * number its next items as it did those later ones, and so replace them in the transcript.
 */
export async function catchUp(
  journal: Journal,
  topic: string,
  relay: RelayCopy,
  keyring: Keyring,
): Promise<void> {
  const state = await relay.state(topic)
  if (state.seq <= journal.lastSeq) return
  let { lastItem } = journal
  const known = { seq: journal.lastSeq, partCount: 0 }
  for await (const page of relay.pages(topic, state, known)) {
    if (page.type !== 'log') break
    for (const { seq, body } of page.rows) {
      const entries = (await keyring.tryOpen(places.row(topic, seq), body, Numbered)) ?? []
      for (const { item } of entries) lastItem = Math.max(lastItem, item)
    }
  }
  journal.resumeAt(state.seq)
  // Devices must see the head that the runner will act on.
  const batch = { entries: [], head: { ...journal.head }, settled: [], parts: [] }
  journal.append({ lastItem, batch }, true)
}
