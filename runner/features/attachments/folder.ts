import { lstat, mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { numbered, splitExtension } from '../../../shared/attachments/file-names.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { headOf } from '../../../shared/support/text.ts'

/** Inside the topic's directory, since agents ask, or refuse, before they read elsewhere. */
const FOLDER = 'attachments'

/** At three bytes each, this leaves room for a number and an extension within 255 bytes. */
const STEM_CHARS = 72
const WINDOWS_DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)/i

/** Saves a file under an unused name, and returns its path. */
export async function saveAttachment(
  dir: string,
  name: string,
  bytes: Uint8Array,
): Promise<string> {
  const folder = join(dir, FOLDER)
  await mkdir(folder).catch(unlessExists)
  if (!(await lstat(folder)).isDirectory()) {
    throw new Problem('invalid', `${folder} is a file or a link. Rename it, and send again.`)
  }
  const wanted = safeFileName(name)
  for (let count = 1; ; count++) {
    const path = join(folder, numbered(wanted, count))
    // `wx` follows no link, and lets the file system decide which names collide.
    const saved = await writeFile(path, bytes, { flag: 'wx' }).then(() => true, unlessExists)
    if (saved) return path
  }
}

/** One visible path segment that means the same on Linux, macOS and Windows. */
export function safeFileName(name: string): string {
  const plain = name
    .normalize()
    .replace(/[<>:"/\\|?*\p{Cc}\p{Cf}\p{Cs}]/gu, '_')
    .replace(/^[-.\s]/, '_')
  const [stem, extension] = splitExtension(plain)
  const short = (headOf(stem, STEM_CHARS) + extension).replace(/[.\s]+$/, '') || 'file'
  return WINDOWS_DEVICE.test(short) ? `_${short}` : short
}

function unlessExists(error: NodeJS.ErrnoException): false {
  if (error.code !== 'EEXIST') throw error
  return false
}
