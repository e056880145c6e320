import { join } from 'node:path'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { isLiteral, matchesAny } from '../../../shared/smalltalk/patterns.ts'
import { packagesIn } from '../../image/library/source-folder.ts'
import type { Image } from '../../image/types.ts'
import { Agreement } from './agreement.ts'
import { readAgreement, writeAgreement } from './agreement-file.ts'
import { compare, type Pair } from './compare.ts'
import { gitStateOf } from './git-state.ts'
import { PackageFolder } from './package-folder.ts'
import { digest, Snapshot } from './snapshot.ts'

export type SyncedImage = Pick<
  Image,
  'refresh' | 'packages' | 'classSource' | 'exportPackage' | 'updatePackage'
>

/** The files cannot be trusted until the user does something. */
export class Paused extends Problem {}

export async function readImage(image: SyncedImage, name: string): Promise<Snapshot> {
  return new Snapshot(await image.exportPackage(name), `the image's ${name}`)
}

/** Reads both sides, and keeps what they agree on. It changes neither. */
export class Survey {
  readonly #image: SyncedImage
  readonly #srcDir: string
  readonly #stateDir: string

  constructor(image: SyncedImage, srcDir: string, dataDir: string) {
    this.#image = image
    this.#srcDir = srcDir
    this.#stateDir = join(dataDir, 'agreed', digest(srcDir))
  }

  /** Both sides as they are now, which also brings the agreement up to date. */
  async look(patterns: readonly string[]): Promise<Pair[]> {
    const { launch } = await this.#image.refresh()
    const inImage = patterns.every(isLiteral) ? [] : await this.#image.packages()
    const images = new Map<string, Snapshot>()
    for (const name of await this.resolve(patterns, inImage)) {
      images.set(name, await readImage(this.#image, name))
    }
    if ((await this.#image.refresh()).launch !== launch) {
      throw new Problem('conflict', 'The image restarted during the sync. Sync again.')
    }
    const folders = await this.#readFolders([...images.keys()])
    const { branch } = await gitStateOf(this.#srcDir)
    const pairs: Pair[] = []
    for (const [name, image] of images) {
      const files = folders.get(name)
      if (!files || !(files.exists || image.exists)) continue
      const stored = await readAgreement(this.#statePath(name))
      const pair = { name, image, files, agreement: new Agreement(stored) }
      const { agreement } = pair
      agreement.observe(pair, launch)
      const behind = compare(pair).some(({ side }) => side === 'files')
      if (!behind || !branch || !agreement.branch) agreement.branch = branch
      if (!stored || !agreement.isSameAs(stored)) await this.save(pair)
      pairs.push(pair)
    }
    return pairs
  }

  save({ name, agreement }: Pair): Promise<void> {
    return writeAgreement(this.#statePath(name), agreement.toJSON())
  }

  async readFiles(patterns: readonly string[]): Promise<Map<string, Snapshot>> {
    return this.#readFolders(await this.resolve(patterns))
  }

  async #readFolders(names: readonly string[]): Promise<Map<string, Snapshot>> {
    const folders = new Map<string, Snapshot>()
    const { busy } = await gitStateOf(this.#srcDir)
    if (busy) throw new Paused('conflict', busy)
    try {
      for (const name of names)
        folders.set(name, await new PackageFolder(this.#srcDir, name).read())
    } catch (cause) {
      throw new Paused(cause instanceof Problem ? cause.code : 'failed', messageOf(cause), {
        cause,
      })
    }
    return folders
  }

  async resolve(patterns: readonly string[], inImage: readonly string[] = []): Promise<string[]> {
    const inFolder = packagesIn(this.#srcDir)
    if (patterns.length === 0) return [...inFolder].sort()
    const all = new Set([...inFolder, ...inImage, ...patterns.filter(isLiteral)])
    return [...all].filter((name) => matchesAny(patterns, name)).sort()
  }

  #statePath(name: string): string {
    return join(this.#stateDir, `${digest(name)}.json`)
  }
}
