import { homedir } from 'node:os'
import { join } from 'node:path'
import { formatSize } from '../../../shared/attachments/size.ts'
import { Identity, loadIdentity } from '../../../shared/client/device/identity.ts'
import type { Membership } from '../../../shared/client/device/membership.ts'
import { Problem, parseOrRefuse } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { openHome, runnerName } from '../../cli/device.ts'
import { lastRoot } from '../../cli/root.ts'
import { readSecret } from '../../cli/terminal/question.ts'
import { oneLine, shortId } from '../../cli/terminal/text.ts'
import { type Home, resolvePath } from '../../home/home.ts'
import { loadDeployment } from '../../hosting/deployment.ts'
import { membershipOf } from '../../hosting/membership.ts'
import { loadHosting } from '../../hosting/serve/hosting.ts'
import { refuseExisting, writeNewFile } from '../../system/files/new-file.ts'
import { resolveLinks } from '../../topics/directories.ts'
import { OffloadedCopy } from '../../topics/offloaded-copy.ts'
import {
  countTopics,
  PASSPHRASE_VARIABLE,
  serveIfStopped,
  topicsInWords,
  withProgress,
} from './copying.ts'
import type { BackupRecord } from './records.ts'
import { RelayCopy } from './relay-copy.ts'
import { readFiles } from './runner-files.ts'
import { CHUNK_BYTES, sealRecords } from './sealed-file.ts'
import type { OnProgress } from './transfer.ts'

const SHORTEST_PASSPHRASE = 8

interface BackupOptions {
  readonly path: string
  readonly passphrase: string
  readonly root: string | undefined
  readonly runnerName: string | undefined
  readonly onProgress: OnProgress
}

export async function backup(context: Context, file: string): Promise<void> {
  const { out } = context
  const path = resolvePath(file)
  refuseExisting(path)
  const home = await openHome(context)
  const membership = await membershipOf(home)
  const passphrase = await newPassphrase()
  const runner = { root: await lastRoot(home), runnerName: await runnerName(home) }
  const relay = (await loadHosting(home)) && (await serveIfStopped(home, out))
  const {
    topics: ids,
    bytes,
    incomplete,
  } = await withProgress(out, 'Saving', (onProgress) =>
    writeBackup(home, membership, { path, passphrase, ...runner, onProgress }),
  ).finally(relay?.stop)
  const topics = countTopics(ids)
  const saved = `Saved ${topicsInWords(topics)} in ${oneLine(path)} (${formatSize(bytes)}).`
  out.result({ file: path, topics, bytes, incomplete }, `${saved} Only the passphrase opens it.`)
  if (incomplete.length === 0) return
  const which = `${topicsInWords(incomplete.length)} (${incomplete.map(shortId).join(', ')})`
  const remedy = "Also run `pharo-relay backup` in their runner's home, which should hold it."
  out.note(`This backup lacks the offloaded part of ${which}. ${remedy}`)
}

async function newPassphrase(): Promise<string> {
  const passphrase = await readSecret(PASSPHRASE_VARIABLE, 'A passphrase for the backup')
  if (passphrase.length < SHORTEST_PASSPHRASE) {
    const remedy = `Give at least ${SHORTEST_PASSPHRASE} characters; several words are best.`
    throw new Problem('invalid', `That passphrase is too short. ${remedy}`)
  }
  if (passphrase === (await readSecret(PASSPHRASE_VARIABLE, 'The same again'))) return passphrase
  throw new Problem('invalid', 'The two passphrases differ, so nothing was saved. Try again.')
}

/** Writes the workspace to one file, which appears only once it is whole. */
async function writeBackup(
  home: Home,
  membership: Membership,
  { path, passphrase, root, runnerName, onProgress }: BackupOptions,
): Promise<{ topics: string[]; bytes: number; incomplete: string[] }> {
  const relay = new RelayCopy(membership)
  const inventory = await relay.inventory()
  const total = inventory.topics.length
  const dataDir = join(home.dir, 'runner')
  const offloaded = new Map<string, number>()
  let bytes = 0

  async function* records(): AsyncGenerator<BackupRecord> {
    let done = 0
    for await (const { id, pages } of relay.topics(inventory.topics)) {
      for await (const page of pages) {
        if (page.type === 'log' && page.offloaded) offloaded.set(id, page.offloaded)
        yield { type: 'page', topic: id, page }
        onProgress({ done, total, bytes })
      }
      done++
    }
    // Copy journals after logs. A journal that is older than its log would run prompts again.
    for (const record of readFiles(dataDir)) {
      yield record
      onProgress({ done: total, total, bytes })
    }
    // Last, so that it has the key of every epoch that the pages use.
    await membership.refreshKeys()
    const stored = { ...(await loadIdentity(home.store)), keys: membership.keyring.keys }
    const identity = parseOrRefuse(Identity, stored, "the home's identity")
    const local = (await loadHosting(home)) !== undefined
    const deployment = await loadDeployment(home)
    const realRoot = root && (await resolveLinks(root))
    const machine = { identity, local, deployment, root, realRoot, runnerName, userDir: homedir() }
    yield { type: 'manifest', createdAt: Date.now(), inventory, ...machine }
  }

  async function* chunks(): AsyncGenerator<Uint8Array> {
    const pieces: Uint8Array[] = []
    let written = 0
    for await (const piece of sealRecords(passphrase, records())) {
      pieces.push(piece)
      bytes += piece.length
      if (bytes - written < CHUNK_BYTES) continue
      yield Buffer.concat(pieces.splice(0))
      written = bytes
    }
    yield Buffer.concat(pieces)
  }

  await writeNewFile(path, chunks(), 0o600)
  // A copy that is whole now was there while the runner's files were read.
  const incomplete: string[] = []
  for (const [id, through] of offloaded) {
    if (!(await new OffloadedCopy(dataDir, id).reaches(through))) incomplete.push(id)
  }
  return { topics: inventory.topics, bytes, incomplete }
}
