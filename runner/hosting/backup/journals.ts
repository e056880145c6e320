import { join, relative } from 'node:path'
import * as z from 'zod/mini'
import type { Keyring } from '../../../shared/crypto/keyring.ts'
import { places } from '../../../shared/crypto/places.ts'
import { Count } from '../../../shared/protocol/primitives.ts'
import { SMALLTALK } from '../../agents/built-in.ts'
import { isInside } from '../../topics/directories.ts'
import type { Journal } from '../../topics/journal/journal.ts'
import { sessionMovedTo } from '../../topics/session/memory.ts'
import type { RelayCopy } from './relay-copy.ts'

const Placed = z.looseObject({ dir: z.string(), agent: z.string() })
const Numbered = z.array(z.object({ item: Count }))

/** Where `path` lies once the folder `from` has become `to`. */
export function rebase(path: string, from: string, to: string): string {
  return isInside(from, path) ? join(to, relative(from, path)) : path
}

/** Has a topic's directory follow the root to its new place. */
export function relocate(journal: Journal, from: string, to: string): void {
  const card = Placed.safeParse(journal.head.card).data
  const dir = card && rebase(card.dir, from, to)
  if (!card || !dir || dir === card.dir) return
  const head = { card: { ...card, dir } }
  // Only the built-in agent's sessions come along in a backup.
  const isBuiltIn = card.agent.split(':')[0] === SMALLTALK.name
  const local = isBuiltIn ? sessionMovedTo(journal.local, dir) : undefined
  journal.append({ batch: { entries: [], head, settled: [], parts: [] }, local }, true)
}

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
