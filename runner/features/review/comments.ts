import { randomUUID } from 'node:crypto'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { Comment } from '../../../shared/features/review/comments.ts'
import type { Context } from '../../cli/action.ts'
import { openHome } from '../../cli/device.ts'
import { hasCode } from '../../system/files/errors.ts'
import { removeFile } from '../../system/files/private.ts'
import { readStored, writeStored } from '../../system/files/stored.ts'

export interface SavedComments {
  readonly comments: Comment[]
  /** Deletes these comments, but not any that were added since. */
  drop(): Promise<void>
}

/** Each comment has its own file, so that concurrent commands cannot overwrite each other. */
export async function saveComment(
  context: Context,
  topic: string,
  comment: Comment,
): Promise<void> {
  const name = `${Date.now()}-${randomUUID()}.json`
  await writeStored(join(await folderOf(context, topic), name), comment)
}

export async function savedComments(context: Context, topic: string): Promise<SavedComments> {
  const folder = await folderOf(context, topic)
  const names = await readdir(folder).catch((error): string[] => {
    if (hasCode(error, 'ENOENT')) return []
    throw error
  })
  const paths = names.filter((name) => name.endsWith('.json')).map((name) => join(folder, name))
  const read = await Promise.all(paths.sort().map((path) => readStored(path, Comment)))
  return {
    comments: read.filter((comment) => comment !== undefined),
    async drop() {
      await Promise.all(paths.map(removeFile))
    },
  }
}

async function folderOf(context: Context, topic: string): Promise<string> {
  return join((await openHome(context)).dir, 'comments', topic)
}
