import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod/mini'
import type { Membership } from '../../../shared/client/device/membership.ts'
import type { Keyring } from '../../../shared/crypto/keyring.ts'
import { places } from '../../../shared/crypto/places.ts'
import { Count } from '../../../shared/protocol/primitives.ts'
import type { TopicPage, TopicState, TransferVerdict } from '../../../shared/protocol/transfer.ts'
import type { Home } from '../../home/home.ts'
import { makePrivateFolder } from '../../system/files/private.ts'
import { Journal } from '../../topics/journal/journal.ts'
import { topicsOn } from '../../topics/journal/tombstones.ts'
import { diskVolume } from '../../topics/journal/volume.ts'
import type { Archive } from './archive.ts'
import { overlap, readAhead, type StartedTopic } from './overlap.ts'
import { RelayCopy } from './relay-copy.ts'
import { moveMissing, writePiece } from './runner-files.ts'
import { copyPages, type OnProgress, type TransferResult } from './transfer.ts'

export interface RestoreOptions {
  /** Adapts the runner's files to this machine, before they are moved into the home. */
  adapt(dataDir: string): Promise<void>
  readonly onProgress: OnProgress
}

const Numbered = z.array(z.object({ item: Count }))

/**
 * Adds to a relay and a home what they lack of a backup. Safe to repeat. The caller must hold the
 * home's runner lock.
 */
export async function restoreArchive(
  archive: Archive,
  home: Home,
  membership: Membership,
  { adapt, onProgress }: RestoreOptions,
): Promise<TransferResult> {
  const { inventory } = archive.manifest
  const relay = new RelayCopy(membership)
  await relay.adopt(inventory)
  const write = (id: string, page: TopicPage): Promise<TransferVerdict> => relay.write(id, page)
  const result = await copyPages(topicsOf(archive), inventory.topics.length, write, onProgress)

  const staging = join(home.dir, 'restoring')
  const clear = (): Promise<void> => rm(staging, { recursive: true, force: true })
  await clear()
  await makePrivateFolder(staging)
  try {
    for await (const record of archive.records()) {
      if (record.type === 'file' || record.type === 'folder') await writePiece(staging, record)
    }
    const volume = diskVolume(join(staging, 'journal'))
    const onRelay = new Set([...result.copied, ...result.movedOn])
    const topics = [...topicsOn(volume)]
    for (const topic of topics) if (!onRelay.has(topic)) volume.remove(topic)
    const states = overlap(
      topics.filter((topic) => onRelay.has(topic)),
      async (topic) => ({ topic, state: await relay.state(topic) }),
    )
    for await (const { topic, state } of states) {
      await catchUp(new Journal(volume, topic), topic, state, relay, membership.keyring)
    }
    await adapt(staging)
    await moveMissing(staging, await home.folder('runner'))
  } finally {
    await clear()
  }
  return result
}

/** Groups the pages by topic. Those that a reader leaves unread are skipped. */
async function* topicsOf(archive: Archive): AsyncGenerator<StartedTopic> {
  const records = archive.records()
  let next = await records.next()
  const pageOf = (id: string): TopicPage | undefined =>
    !next.done && next.value.type === 'page' && next.value.topic === id
      ? next.value.page
      : undefined
  async function* pages(id: string): AsyncGenerator<TopicPage> {
    for (let page = pageOf(id); page; page = pageOf(id)) {
      yield page
      next = await records.next()
    }
  }
  try {
    for (const id of archive.manifest.inventory.topics) {
      yield await readAhead(id, pages(id))
      while (pageOf(id)) next = await records.next()
    }
  } finally {
    await records.return()
  }
}

/**
 * Advances a journal to the end of a log that grew after the backup. The runner would otherwise
 * reuse the numbers of those later items, and so replace them in the transcript.
 */
async function catchUp(
  journal: Journal,
  topic: string,
  state: TopicState,
  relay: RelayCopy,
  keyring: Keyring,
): Promise<void> {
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
