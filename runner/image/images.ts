import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { type ReadonlySignal, signal } from '@preact/signals-core'
import { DEFAULT_IMAGE } from '../../shared/features/images/schema.ts'
import type { ImageInfo } from '../../shared/protocol/image.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { unlessAborted } from '../../shared/support/abort.ts'
import { digest } from '../system/files/digest.ts'
import type { ManagedImage } from './managed/index.ts'
import { readImages } from './remembered.ts'
import type { Image } from './types.ts'

/** Under the runner's folder: what is remembered about each image but `default`. */
export const IMAGE_STATE_FOLDER = 'image-state'

export interface ImageEntry {
  readonly name: string
  /** Stays the same object, however often the image is launched. */
  readonly image: Image
  /** Absent for an attached image. */
  readonly vm?: ManagedImage
  /** It is a copy that was made for a topic. No other topic can choose it. */
  readonly own?: boolean
  /** Takes the place of `vm.start`, for an image that needs more before it can be used. */
  prepare?(): Promise<void>
}

/** A runner's images by name. Whoever adds an entry also closes its image. */
export class Images {
  readonly #entries = signal<readonly ImageEntry[]>([])
  readonly #dataDir: string

  readonly all: ReadonlySignal<readonly ImageEntry[]> = this.#entries

  constructor(dataDir: string) {
    this.#dataDir = dataDir
  }

  find(name: string): ImageEntry | undefined {
    return this.#entries.peek().find((entry) => entry.name === name)
  }

  /** As `find`, but with a Problem that lists the names there are. */
  get(name: string): ImageEntry {
    const entry = this.find(name)
    if (entry) return entry
    const names = this.#entries.peek().flatMap((each) => (each.own ? [] : each.name))
    const remedy = `It has: ${names.join(', ')}. Add one there with \`pharo-relay image add\`.`
    throw new Problem('notFound', `This runner has no image named "${name}". ${remedy}`)
  }

  add(entry: ImageEntry): void {
    if (this.find(entry.name)) throw new Error(`The image ${entry.name} is listed already.`)
    this.#entries.value = [...this.#entries.peek(), entry].sort(inListOrder)
  }

  remove(name: string): void {
    this.#entries.value = this.#entries.peek().filter((entry) => entry.name !== name)
  }

  /** The VM on which a copy of that image can run, if one is known. */
  async vmFor(name: string): Promise<string | undefined> {
    const { images, vm } = await readImages(this.#dataDir)
    return this.find(name)?.vm?.vm ?? images.find((each) => each.name === name)?.vm ?? vm
  }

  /** Where to keep what holds for one image alone, such as what it agrees on with a folder. */
  stateDirOf(name: string): string {
    const image = this.find(name)?.image
    const isDefault = name === DEFAULT_IMAGE || (image && image === this.find(DEFAULT_IMAGE)?.image)
    return isDefault ? this.#dataDir : this.#ownStateDir(name)
  }

  /** Deletes what was kept for an image that is gone for good. */
  async eraseState(name: string): Promise<void> {
    await rm(this.#ownStateDir(name), { recursive: true, force: true })
  }

  #ownStateDir(name: string): string {
    return join(this.#dataDir, IMAGE_STATE_FOLDER, digest(name))
  }
}

/** `default`, then the named images by name, then topics' own in the order of their arrival. */
function inListOrder(a: ImageEntry, b: ImageEntry): number {
  const rank = ({ name, own }: ImageEntry): number => (name === DEFAULT_IMAGE ? 0 : own ? 2 : 1)
  return rank(a) - rank(b) || (a.own ? 0 : a.name.localeCompare(b.name))
}

/** Resolves once a managed image can be used. `signal` ends only the wait. */
export async function wake({ vm, prepare }: ImageEntry, signal?: AbortSignal): Promise<void> {
  await (prepare ? unlessAborted(prepare(), signal) : vm?.start({ signal }))
}

/** Reads signals, so a `computed` around it follows the image. */
export function infoOf({ name, image, vm, own }: ImageEntry): ImageInfo {
  const status = image.status.value
  const { phase = 'running', message } = vm?.state.value ?? {}
  const isUp = phase === 'running'
  return {
    name,
    state: isUp ? status.state : phase,
    managed: vm !== undefined,
    url: isUp && status.url !== 'none' ? status.url : undefined,
    path: vm?.file ?? status.path,
    own,
    problem: message,
    status,
  }
}
