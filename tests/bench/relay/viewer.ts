import { signal } from '@preact/signals-core'
import * as z from 'zod/mini'
import type { Membership } from '../../../shared/client/device/membership.ts'
import { places } from '../../../shared/crypto/places.ts'
import { untilOrEnded } from '../../../shared/link/waiting.ts'
import { type Row, ToViewer } from '../../../shared/protocol/topic-frames.ts'

/** A device's own socket to a topic. It parses and acknowledges frames, and leaves them sealed. */
export async function openViewer(membership: Membership, topic: string) {
  const seq = signal(0)
  const rows: Row[] = []
  const link = membership.link(`/topics/${topic}`, 'viewer', {
    incoming: ToViewer,
    hello: () => ({ type: 'hello' }),
    receive(frame) {
      if (frame.type === 'welcome') seq.value = frame.seq
      if (frame.type !== 'batch') return
      rows.push(frame.row)
      seq.value = frame.row.seq
    },
  })
  await untilOrEnded(link, () => link.isOnline.value)
  return {
    reached: (wanted: number) => untilOrEnded(link, () => seq.value >= wanted),
    takeRows: () => rows.splice(0),
    close: () => link.close(),
  }
}

export async function countEntries({ keyring }: Membership, topic: string, rows: Row[]) {
  const opened = await Promise.all(
    rows.map(({ seq, body }) => keyring.open(places.row(topic, seq), body, z.array(z.unknown()))),
  )
  return opened.flat().length
}
