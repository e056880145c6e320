import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { hasCode } from '../../system/files/errors.ts'

const NAME = /^sc-\d{8}-\d{3,}\.png$/

/** The root's `screenshots/` folder. */
export class ScreenshotFolder {
  readonly #dir: string

  constructor(root: string) {
    this.#dir = join(root, 'screenshots')
  }

  /** Newest first. */
  async names(): Promise<string[]> {
    const entries = await readdir(this.#dir, { withFileTypes: true }).catch(() => [])
    const files = entries.filter((entry) => entry.isFile() && NAME.test(entry.name))
    return files.map(({ name }) => name).sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
  }

  async read(name: string): Promise<{ path: string; png: Buffer } | undefined> {
    if (!(await this.names()).includes(name)) return undefined
    const path = join(this.#dir, name)
    return { path, png: await readFile(path) }
  }

  /** Saves a picture under the day's next number, and returns its name. */
  async add(png: Uint8Array, now: Date): Promise<string> {
    await mkdir(this.#dir, { recursive: true })
    const prefix = `sc-${now.getFullYear() * 10_000 + (now.getMonth() + 1) * 100 + now.getDate()}-`
    const latest = (await this.names()).find((name) => name.startsWith(prefix))
    for (let number = Number.parseInt(latest?.slice(prefix.length) ?? '0', 10) + 1; ; number++) {
      const name = `${prefix}${String(number).padStart(3, '0')}.png`
      try {
        await writeFile(join(this.#dir, name), png, { flag: 'wx' })
        return name
      } catch (error) {
        if (!hasCode(error, 'EEXIST')) throw error
      }
    }
  }
}
