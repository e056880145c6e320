import { constants, openAsBlob } from 'node:fs'
import { access, readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { describeSize } from '../../shared/attachments/size.ts'
import { freeName } from '../../shared/attachments/tokens.ts'
import type { Attachment } from '../../shared/protocol/attachment.ts'
import { messageOf, Problem } from '../../shared/protocol/problem.ts'
import { expandTilde } from '../system/files/tilde.ts'
import type { OpenTopic } from './connection.ts'
import type { Output } from './terminal/output.ts'
import { oneLine } from './terminal/text.ts'

const CLEAR_LINE = '\r\x1b[K'

interface LocalFile {
  readonly name: string
  readonly data: Blob
}

/** Fails before anything is sent if one of them cannot be read. */
export async function openFiles(paths: readonly string[]): Promise<LocalFile[]> {
  const files: LocalFile[] = []
  for (const path of new Set(paths.map(expandTilde))) {
    files.push({ name: freeName(basename(path), files), data: await openFile(path) })
  }
  return files
}

export async function uploadFiles(
  { client, topic }: OpenTopic,
  files: readonly LocalFile[],
  out: Output,
): Promise<Attachment[]> {
  const maxTextBytes = client.runners
    .peek()
    .find(({ id }) => id === topic.runner)?.maxAttachmentSize
  const attachments: Attachment[] = []
  for (const { name, data } of files) {
    const onProgress = (share: number): void =>
      showProgress(`Uploading ${oneLine(name)}: ${Math.round(share * 100)}%`)
    const attachment = await topic
      .attach(name, data, { maxTextBytes, onProgress })
      .finally(() => showProgress(''))
    if (attachment.cutFrom !== undefined) out.note(`${name} was ${describeSize(attachment)}.`)
    attachments.push(attachment)
  }
  return attachments
}

async function openFile(path: string): Promise<Blob> {
  try {
    await access(path, constants.R_OK)
    // A pipe, as from `<(git diff)`, has no size to read up to.
    return (await stat(path)).isFile() ? await openAsBlob(path) : new Blob([await readFile(path)])
  } catch (cause) {
    const remedy = 'Give the path of a file that you may read.'
    throw new Problem('invalid', `Cannot attach ${path}: ${messageOf(cause)}. ${remedy}`, { cause })
  }
}

function showProgress(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + line)
}
