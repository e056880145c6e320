// The runner's folder names the user's folders by absolute path: within its files, and as digests
// in the names of some. This makes a restored copy follow a root that has moved.
import { existsSync } from 'node:fs'
import { readdir, readFile } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import * as z from 'zod/mini'
import { parseJson } from '../../../shared/support/text.ts'
import { SMALLTALK } from '../../agents/built-in.ts'
import { workFolderOf } from '../../image/binding.ts'
import { IMAGE_STATE_FOLDER } from '../../image/images.ts'
import { digest } from '../../system/files/digest.ts'
import { unlessMissing } from '../../system/files/errors.ts'
import { writePrivateJson } from '../../system/files/private.ts'
import { renameFile } from '../../system/files/rename.ts'
import { Journal } from '../../topics/journal/journal.ts'
import { topicsOn } from '../../topics/journal/tombstones.ts'
import { diskVolume } from '../../topics/journal/volume.ts'
import { SESSION_KEY } from '../../topics/session/memory.ts'
import { markMoved } from '../worktrees/index.ts'

const Card = z.looseObject({
  agent: z.string(),
  dir: z.optional(z.string()),
  worktree: z.optional(z.unknown()),
})

/** Maps paths under one folder to another, and remembers each path that it has mapped. */
class Move {
  /** Each old path, with its new one. */
  readonly seen = new Map<string, string>()
  readonly #from: string
  readonly #to: string

  constructor(from: string, to: string) {
    this.#from = from
    this.#to = to
  }

  path(old: string): string {
    if (old !== this.#from && !old.startsWith(this.#from + sep)) return old
    const path = this.#to + old.slice(this.#from.length)
    this.seen.set(old, path)
    return path
  }

  /** Goes by values and not by field names, so that no format's paths can be overlooked. */
  within(value: unknown): unknown {
    if (typeof value === 'string') return this.path(value)
    if (Array.isArray(value)) return value.map((each) => this.within(each))
    return value && typeof value === 'object' ? this.fields(value) : value
  }

  fields(object: object): Record<string, unknown> {
    return Object.fromEntries(Object.entries(object).map(([key, each]) => [key, this.within(each)]))
  }
}

/** `from` and `to` are real paths. No runner may be using `dataDir`. */
export async function relocate(dataDir: string, from: string, to: string): Promise<void> {
  if (from === to) return
  const move = new Move(from, to)
  const volume = diskVolume(join(dataDir, 'journal'))
  // The sync's state for an image that does not name its file is kept under the empty name.
  const images = new Set([''])
  for (const topic of topicsOn(volume)) {
    const journal = new Journal(volume, topic)
    if (typeof journal.head.image === 'string') images.add(journal.head.image)
    await moveTopic(journal, move)
  }
  for (const name of await readdir(dataDir, { recursive: true })) {
    if (name.endsWith('.json')) await moveRecord(join(dataDir, name), move)
  }
  await renameSyncState(dataDir, move, images)
  await markMoved(dataDir)
}

async function moveTopic(journal: Journal, move: Move): Promise<void> {
  const card = Card.safeParse(journal.head.card).data
  if (!card) return
  const local = move.fields(journal.local)
  // Only the built-in agent's sessions come along in a backup.
  if (card.agent.split(':')[0] !== SMALLTALK.name) delete local[SESSION_KEY]
  const { dir, worktree } = card
  const head = {
    card: { ...card, ...move.fields({ dir, worktree }) },
    ...(journal.head.image !== undefined && { image: move.within(journal.head.image) }),
  }
  journal.append({ batch: { entries: [], head, settled: [], parts: [] }, local }, true)
  if (dir === undefined) return
  // Its source folder may have sync state though no record names it.
  const now = move.path(dir)
  move.path(join(dir, relative(now, await workFolderOf(now))))
}

/** A damaged file stays as it is, for the feature that reads it to report. */
async function moveRecord(path: string, move: Move): Promise<void> {
  const stored = parseJson(await readFile(path, 'utf8').catch(() => ''))
  const moved = move.within(stored)
  if (JSON.stringify(moved) !== JSON.stringify(stored)) await writePrivateJson(path, moved)
}

/** A digest cannot be reversed, so every path that the records named is tried. */
async function renameSyncState(dataDir: string, move: Move, images: Set<string>): Promise<void> {
  async function rename(folder: string, old: string, now: string): Promise<void> {
    const [source, target] = [join(dataDir, folder, old), join(dataDir, folder, now)]
    if (existsSync(source) && !existsSync(target)) await renameFile(source, target)
  }
  const states = join(dataDir, IMAGE_STATE_FOLDER)
  const ofImages = (await unlessMissing(states, readdir(states))) ?? []
  const folders = [
    'agreed',
    'history',
    ...ofImages.map((name) => join(IMAGE_STATE_FOLDER, name, 'agreed')),
  ]
  for (const [old, now] of [...move.seen]) {
    for (const folder of folders) await rename(folder, digest(old), digest(now))
    for (const image of images) {
      await rename('watched', `${digest(old, image)}.json`, `${digest(now, move.path(image))}.json`)
    }
  }
}
