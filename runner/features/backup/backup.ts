import { homedir } from 'node:os'
import { join } from 'node:path'
import { Identity, loadIdentity } from '../../../shared/client/device/identity.ts'
import type { Membership } from '../../../shared/client/device/membership.ts'
import { parseOrRefuse } from '../../../shared/protocol/problem.ts'
import type { Home } from '../../home/home.ts'
import { loadDeployment } from '../../hosting/deployment.ts'
import { loadHosting } from '../../hosting/serve/hosting.ts'
import { writeNewFile } from '../../system/files/new-file.ts'
import { resolveLinks } from '../../topics/directories.ts'
import type { BackupRecord } from './records.ts'
import { RelayCopy } from './relay-copy.ts'
import { readFiles } from './runner-files.ts'
import { sealRecords } from './sealed-file.ts'
import type { OnProgress } from './transfer.ts'

export interface BackupOptions {
  readonly path: string
  readonly passphrase: string
  readonly root: string | undefined
  readonly runnerName: string | undefined
  readonly onProgress: OnProgress
}

/** Writes the workspace to one file, which appears only once it is whole. */
export async function writeBackup(
  home: Home,
  membership: Membership,
  { path, passphrase, root, runnerName, onProgress }: BackupOptions,
): Promise<{ topics: string[]; bytes: number }> {
  const relay = new RelayCopy(membership)
  const inventory = await relay.inventory()
  const total = inventory.topics.length
  let bytes = 0

  async function* records(): AsyncGenerator<BackupRecord> {
    for (const [done, topic] of inventory.topics.entries()) {
      for await (const page of relay.pages(topic, await relay.state(topic))) {
        yield { type: 'page', topic, page }
        onProgress({ done, total, bytes })
      }
    }
    // Journals come after logs: one that lags its log would run prompts a second time.
    for await (const record of readFiles(join(home.dir, 'runner'))) {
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

  async function* counted(): AsyncGenerator<Uint8Array> {
    for await (const piece of sealRecords(passphrase, records())) {
      bytes += piece.length
      yield piece
    }
  }

  await writeNewFile(path, counted(), 0o600)
  return { topics: inventory.topics, bytes }
}
