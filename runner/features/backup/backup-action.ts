import { formatSize } from '../../../shared/attachments/size.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { openHome } from '../../cli/device.ts'
import { lastRoot } from '../../cli/root.ts'
import { runnerName } from '../../cli/runner-name.ts'
import { readSecret } from '../../cli/terminal/secret.ts'
import { oneLine } from '../../cli/terminal/text.ts'
import { resolvePath } from '../../home/home.ts'
import { membershipOf } from '../../hosting/membership.ts'
import { loadHosting } from '../../hosting/serve/hosting.ts'
import { refuseExisting } from '../../system/files/new-file.ts'
import { writeBackup } from './backup.ts'
import {
  countTopics,
  PASSPHRASE_VARIABLE,
  serveIfStopped,
  topicsInWords,
  withProgress,
} from './copying.ts'

const SHORTEST_PASSPHRASE = 8

export async function backup(context: Context, file: string): Promise<void> {
  const { out } = context
  const path = resolvePath(file)
  refuseExisting(path)
  const home = await openHome(context)
  const membership = await membershipOf(home)
  const passphrase = await newPassphrase()
  const runner = { root: await lastRoot(home), runnerName: await runnerName(home) }
  const relay = (await loadHosting(home)) && (await serveIfStopped(home, out))
  const { topics: ids, bytes } = await withProgress(out, 'Saving', (onProgress) =>
    writeBackup(home, membership, { path, passphrase, ...runner, onProgress }),
  ).finally(relay?.stop)
  const topics = countTopics(ids)
  const saved = `Saved ${topicsInWords(topics)} in ${oneLine(path)} (${formatSize(bytes)}).`
  out.result({ file: path, topics, bytes }, `${saved} Only the passphrase opens it.`)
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
