import * as z from 'zod/mini'
import type { Membership } from '../../../shared/client/device/membership.ts'
import type { SavedCopy } from '../../../shared/protocol/offload.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { TopicPage } from '../../../shared/protocol/transfer.ts'
import type { OffloadedCopy } from '../../topics/offloaded-copy.ts'
import { RelayCopy } from '../backup/index.ts'

// Each move ends with its one deletion, so a crash at any step leaves at least one whole copy, and
// the move can simply be run again.

export interface Move {
  readonly membership: Membership
  readonly topic: string
  readonly copy: OffloadedCopy
  readonly signal: AbortSignal
}

/** Saves a topic's log and blobs, reads them back, and only then has the relay free them. */
export async function offload({ membership, topic, copy, signal }: Move): Promise<void> {
  const relay = new RelayCopy(membership)
  const state = await relay.state(topic)
  const saved: SavedCopy = { seq: state.seq, partCount: 0 }
  await copy.prepare(state.offloaded ?? 0)
  for await (const page of relay.pages(topic, state)) {
    signal.throwIfAborted()
    if (page.type === 'log') await copy.saveRows(page.rows.filter(({ seq }) => seq < state.seq))
    else if (page.type === 'parts') {
      for (const part of page.parts) await copy.savePart(part)
      saved.partCount += page.parts.length
    } else break
  }
  // This also checks that the new rows follow those of an earlier offload.
  for await (const _ of copy.rows(state.seq - 1)) signal.throwIfAborted()
  await membership.api.call('POST', `/storage/topics/${topic}/free`, z.unknown(), saved)
}

/** Restores the copy as a backup would be, and removes it once the relay says that it has all. */
export async function bringBack({ membership, topic, copy, signal }: Move): Promise<void> {
  const relay = new RelayCopy(membership)
  const write = async (page: TopicPage): Promise<void> => {
    signal.throwIfAborted()
    if ((await relay.write(topic, page)) !== 'taken') throw notTaken()
  }
  const { offloaded = 0, seq, head, standing } = await relay.state(topic)
  if (!standing) throw notTaken()
  for await (const rows of copy.rows(offloaded)) await write({ type: 'log', rows })
  for await (const part of copy.parts()) await write({ type: 'parts', parts: [part] })
  await write({ type: 'head', seq, head, standing })
  if ((await relay.state(topic)).offloaded) throw notTaken()
  await copy.remove()
}

function notTaken(): Problem {
  return new Problem(
    'conflict',
    'The relay did not take the topic back. The runner keeps its copy.',
  )
}
