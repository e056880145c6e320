import { randomUUID } from 'node:crypto'
import { createWriteStream, existsSync } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { Identity, loadIdentity } from '../../../shared/client/device/identity.ts'
import type { Membership } from '../../../shared/client/device/membership.ts'
import { Problem, parseOrRefuse } from '../../../shared/protocol/problem.ts'
import type { Home } from '../../home/home.ts'
import { storageProblem } from '../../system/files/errors.ts'
import { loadDeployment } from '../deployment.ts'
import { loadHosting } from '../serve/hosting.ts'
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

export function refuseExisting(path: string): void {
  if (existsSync(path)) throw new Problem('conflict', `${path} already exists. Give another name.`)
}

/** Writes the workspace to one file, which appears only once it is whole. */
export async function writeBackup(
  home: Home,
  membership: Membership,
  { path, passphrase, root, runnerName, onProgress }: BackupOptions,
): Promise<{ topics: string[]; bytes: number }> {
  const relay = new RelayCopy(membership)
  const inventory = await relay.inventory()
  const draft = `${path}.${randomUUID().slice(0, 8)}.part`
  const file = createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true })
  const total = inventory.topics.length

  async function* records(): AsyncGenerator<BackupRecord> {
    for (const [done, topic] of inventory.topics.entries()) {
      for await (const page of relay.pages(topic, await relay.state(topic))) {
        yield { type: 'page', topic, page }
        onProgress({ done, total, bytes: file.bytesWritten })
      }
    }
    // Journals come after logs: one that lags its log would run prompts a second time.
    for await (const record of readFiles(join(home.dir, 'runner'))) {
      yield record
      onProgress({ done: total, total, bytes: file.bytesWritten })
    }
    // Last, so that it has the key of every epoch that the pages use.
    await membership.refreshKeys()
    const stored = { ...(await loadIdentity(home.store)), keys: membership.keyring.keys }
    const identity = parseOrRefuse(Identity, stored, "the home's identity")
    const local = (await loadHosting(home)) !== undefined
    const deployment = await loadDeployment(home)
    const machine = { identity, local, deployment, root, runnerName, userDir: homedir() }
    yield { type: 'manifest', createdAt: Date.now(), inventory, ...machine }
  }

  try {
    await pipeline(sealRecords(passphrase, records()), file)
    refuseExisting(path)
    await rename(draft, path)
    return { topics: inventory.topics, bytes: file.bytesWritten }
  } catch (cause) {
    await rm(draft, { force: true })
    throw cause instanceof Problem ? cause : storageProblem('write', path, cause)
  }
}
