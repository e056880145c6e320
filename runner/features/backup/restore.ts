import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod/mini'
import type { Membership } from '../../../shared/client/device/membership.ts'
import type { Keyring } from '../../../shared/crypto/keyring.ts'
import { places } from '../../../shared/crypto/places.ts'
import { Count } from '../../../shared/protocol/primitives.ts'
import type { TopicPage } from '../../../shared/protocol/transfer.ts'
import type { Home } from '../../home/home.ts'
import { makePrivateFolder } from '../../system/files/private.ts'
import { Journal } from '../../topics/journal/journal.ts'
import { topicsOn } from '../../topics/journal/tombstones.ts'
import { diskVolume } from '../../topics/journal/volume.ts'
import type { Archive } from './archive.ts'
import { overlap, readAhead, type StartedTopic } from './overlap.ts'
import type { FileRecord } from './records.ts'
import { RelayCopy } from './relay-copy.ts'
import { moveMissing, writeFiles } from './runner-files.ts'
import { type CopyTarget, copyPages, type OnProgress, type TransferResult } from './transfer.ts'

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
  /** Where each log ends, for the topics whose write has said so. */
  const ends = new Map<string, number | undefined>()
  const target: CopyTarget = {
    write: (id, page) => relay.write(id, page),
    async writeWhole(topics) {
      const written = await relay.writeWhole(topics)
      for (const [index, { id }] of topics.entries()) ends.set(id, written[index]?.seq)
      return written
    },
  }

  const staging = join(home.dir, 'restoring')
  const clear = (): Promise<void> => rm(staging, { recursive: true, force: true })
  await clear()
  await makePrivateFolder(staging)
  // Copying is the relay's work and staging is this process's, so they go on side by side.
  const copying = copyPages(topicsOf(archive), inventory.topics.length, target, onProgress)
  const staged = writeFiles(staging, filesOf(archive))
  try {
    await Promise.allSettled([copying, staged])
    const [result] = await Promise.all([copying, staged])
    const volume = diskVolume(join(staging, 'journal'))
    const onRelay = new Set([...result.copied, ...result.movedOn])
    const topics = [...topicsOn(volume)]
    for (const topic of topics) if (!onRelay.has(topic)) volume.remove(topic)
    const logs = overlap(
      topics.filter((topic) => onRelay.has(topic)),
      async (topic) => ({ topic, end: ends.get(topic) ?? (await relay.state(topic)).seq }),
    )
    for await (const { topic, end } of logs) {
      const journal = new Journal(volume, topic)
      if (end > journal.lastSeq) await catchUp(journal, topic, relay, membership.keyring)
    }
    await adapt(staging)
    await moveMissing(staging, await home.folder('runner'))
    return result
  } finally {
    await clear()
  }
}

async function* filesOf(archive: Archive): AsyncGenerator<FileRecord> {
  for await (const record of archive.records()) {
    if (record.type === 'file' || record.type === 'folder') yield record
  }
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
  relay: RelayCopy,
  keyring: Keyring,
): Promise<void> {
  const state = await relay.state(topic)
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
