import { realpath } from 'node:fs/promises'
import * as z from 'zod/mini'
import { listNames } from '../../../shared/support/text.ts'
import type { Ask } from '../../image/ask.ts'
import { workFolderOf } from '../../image/binding.ts'
import { Git } from '../../system/processes/git.ts'

/** The files of Tonel and FileTree packages. A script beside them is not Iceberg's concern. */
const PACKAGE_FILES = ['*/*.st', '*.package/*']

export const BY_HAND =
  "To keep the image's code as it is, choose Adopt commit in Iceberg's history of the repository."

/** Null if Iceberg is at the checkout's commit already, or a merge or a rebase is under way. */
const Answer = z.nullable(
  z.object({ commit: z.string(), adopted: z.boolean(), differing: z.array(z.string()) }),
)

export interface Outcome {
  readonly adopted: boolean
  readonly text: string
}

/** Iceberg's own name for the checkout at the real path `root`, if it has that repository. */
export async function locationInIceberg(ask: Ask, root: string): Promise<string | undefined> {
  const locations = await ask('PharoRelayIceberg', { op: 'icebergLocations' }, z.array(z.string()))
  for (const location of locations) {
    // Iceberg also lists repositories whose folders are gone.
    if ((await realpath(location).catch(() => undefined)) === root) return location
  }
  return undefined
}

/** Has Iceberg adopt the checkout's commit if image and files agree with it, or says why not. */
export async function adoptHead(ask: Ask, location: string): Promise<Outcome | undefined> {
  const request = { op: 'adoptHead', location, filesAgree: await arePackagesCommitted(location) }
  const answer = await ask('PharoRelayIceberg', request, Answer)
  if (!answer) return undefined
  const { adopted, differing } = answer
  const commit = `commit ${answer.commit.slice(0, 7)} of ${location}`
  if (adopted) return { adopted, text: `Iceberg adopted ${commit}. Save the image to keep that.` }
  const obstacle = request.filesAgree
    ? `the image differs from it in ${listNames(differing)}. Sync, and commit any changes.`
    : 'some Smalltalk files are not committed. Commit them, and sync.'
  const text = `Iceberg's working copy is detached. It has not adopted ${commit}, because ${obstacle}`
  return { adopted, text: `${text} ${BY_HAND}` }
}

async function arePackagesCommitted(root: string): Promise<boolean> {
  const git = await Git.inert(await workFolderOf(root))
  const flags = ['--porcelain', '--untracked-files=all', '--ignore-submodules']
  return (await git.line('status', ...flags, '--', ...PACKAGE_FILES)) === ''
}
