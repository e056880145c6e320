import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod/mini'
import { LIMITS } from '../../shared/protocol/limits.ts'
import type { OffloadedRead } from '../../shared/protocol/offload.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import type { Page, Part, Row } from '../../shared/protocol/topic-frames.ts'
import { TopicPage } from '../../shared/protocol/transfer.ts'
import { damaged, unlessMissing } from '../system/files/errors.ts'
import {
  makePrivateFolder,
  readPrivateJson,
  removeAbandonedTempFiles,
  removeFile,
  writePrivateJson,
} from '../system/files/private.ts'

const COPY_VERSION = 1
const Versioned = z.object({ version: z.int() })
const PageFile = z.object({ page: TopicPage })

const LOG_FILE = /^log\.(\d+)\.(\d+)\.json$/
const PART_FILE = /^part\.[\w-]+\.\d+\.json$/

interface LogFile {
  readonly name: string
  readonly first: number
  readonly last: number
}

/**
 * A topic's offloaded rows and blobs: the pages of a backup, sealed as the relay had them. Each is a
 * file named after what it holds, so any can be read alone, and saving more changes none.
 */
export class OffloadedCopy {
  readonly #dir: string

  constructor(dataDir: string, topic: string) {
    this.#dir = join(dataDir, 'offloaded', topic)
  }

  /** Clears what an interrupted offload left beyond row `through`, which the relay still has. */
  async prepare(through: number): Promise<void> {
    await makePrivateFolder(this.#dir)
    await removeAbandonedTempFiles(this.#dir)
    for (const { name, first } of await this.#logFiles()) {
      if (first > through) await removeFile(join(this.#dir, name))
    }
  }

  async saveRows(rows: Row[]): Promise<void> {
    const [first] = rows
    if (first) await this.#save(`log.${first.seq}.${rows.at(-1)?.seq}.json`, { type: 'log', rows })
  }

  savePart(part: Part): Promise<void> {
    return this.#save(partFile(part), { type: 'parts', parts: [part] })
  }

  /** Rows 1 to `through`, in pages. Throws at the first that is missing or damaged. */
  async *rows(through: number): AsyncGenerator<Row[]> {
    const files = await this.#logFiles()
    for (let next = 1; next <= through; ) {
      const held = await this.#rowsAround(next, files)
      const rows = held.filter(({ seq }) => seq >= next && seq <= through)
      yield rows
      next += rows.length
    }
  }

  /** Whether there are files for rows 1 to `through`. It reads none of them. */
  async reaches(through: number): Promise<boolean> {
    let reached = 0
    for (const { first, last } of await this.#logFiles()) {
      if (first <= reached + 1) reached = Math.max(reached, last)
    }
    return reached >= through
  }

  async *parts(): AsyncGenerator<Part> {
    for (const name of await this.#names()) if (PART_FILE.test(name)) yield await this.#part(name)
  }

  /** The reply that the relay would have given. */
  async answer(read: OffloadedRead): Promise<Page | string> {
    switch (read.type) {
      case 'getPart':
        return (await this.#part(partFile(read))).body
      case 'pullNewer': {
        const held = await this.#rowsAround(read.after + 1, await this.#logFiles())
        return {
          rows: onePage(held.filter(({ seq }) => seq > read.after)),
          hasOlder: read.after > 0,
        }
      }
      case 'pullOlder': {
        const held = await this.#rowsAround(read.before - 1, await this.#logFiles())
        const rows = onePage(held.filter(({ seq }) => seq < read.before).reverse()).reverse()
        return { rows, hasOlder: rows[0]?.seq !== 1 }
      }
    }
  }

  remove(): Promise<void> {
    return rm(this.#dir, { recursive: true, force: true })
  }

  /** Resolves once the page is flushed to disk, and has been read back. */
  async #save(name: string, page: TopicPage): Promise<void> {
    const path = join(this.#dir, name)
    await writePrivateJson(path, { version: COPY_VERSION, page })
    if (isDeepStrictEqual(await this.#load(name), page)) return
    throw new Problem('storage', `${path} does not read back as it was written. Check its disk.`)
  }

  async #load(name: string): Promise<TopicPage> {
    const path = join(this.#dir, name)
    const stored = await readPrivateJson(path)
    if (stored === undefined) throw this.#lacks(name)
    if ((Versioned.safeParse(stored).data?.version ?? 0) > COPY_VERSION) {
      throw new Problem('version', `A newer pharo-relay wrote ${path}. Update to open it.`)
    }
    const page = PageFile.safeParse(stored).data?.page
    if (!page) throw damaged(path)
    return page
  }

  async #part(name: string): Promise<Part> {
    const page = await this.#load(name)
    const part = page.type === 'parts' && page.parts[0]
    if (!part) throw damaged(join(this.#dir, name))
    return part
  }

  /** The rows of the file that holds row `seq`. */
  async #rowsAround(seq: number, files: readonly LogFile[]): Promise<Row[]> {
    const file = files.findLast(({ first, last }) => first <= seq && seq <= last)
    if (!file) throw this.#lacks(`row ${seq}`)
    const page = await this.#load(file.name)
    const rows = page.type === 'log' ? page.rows : []
    const isConsecutive = rows.every((row, index) => row.seq === file.first + index)
    if (isConsecutive && rows.at(-1)?.seq === file.last) return rows
    throw damaged(join(this.#dir, file.name))
  }

  async #logFiles(): Promise<LogFile[]> {
    const files = (await this.#names()).flatMap((name) => {
      const match = LOG_FILE.exec(name)
      return match ? [{ name, first: Number(match[1]), last: Number(match[2]) }] : []
    })
    return files.sort((a, b) => a.first - b.first)
  }

  async #names(): Promise<string[]> {
    return (await unlessMissing(this.#dir, readdir(this.#dir))) ?? []
  }

  #lacks(what: string): Problem {
    return new Problem('notFound', `${this.#dir} lacks ${what}. Restore a backup that has it.`)
  }
}

function partFile({ blob, index }: Pick<Part, 'blob' | 'index'>): string {
  return `part.${blob}.${index}.json`
}

/** The first row, and as many more as fit a device's page. */
function onePage(rows: Row[]): Row[] {
  let chars = 0
  return rows.filter(({ body }, index) => {
    chars += body.length
    return index === 0 || chars <= LIMITS.pageChars
  })
}
