import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { type ReadonlySignal, signal } from '@preact/signals-core'
import { DEFAULT_IMAGE } from '../../shared/features/images/schema.ts'
import type { ImageInfo, VmState } from '../../shared/protocol/image.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { digest } from '../system/files/digest.ts'
import type { Image } from './types.ts'

/** Under the runner's folder: what is remembered about each image but `default`. */
export const IMAGE_STATE_FOLDER = 'image-state'

/** The VM of an image that the runner starts and stops. */
export interface ImageVm {
  /** The image's file. */
  readonly path: string
  readonly state: ReadonlySignal<VmState | 'running'>
  /** Why the state is `failed`. */
  readonly problem: ReadonlySignal<string | undefined>
  /** Resolves once the image answers. `onWait` is told why, if it must wait for another to stop. */
  start(onWait?: (reason: string) => void): Promise<void>
  /** Saves the image first. */
  stop(): Promise<void>
  restart(): Promise<void>
  save(): Promise<void>
  /** Keeps it from being stopped as idle, until the returned function is called. */
  hold(): () => void
}

export interface ImageEntry {
  readonly name: string
  /** Stays the same object, however often the image is launched. */
  readonly image: Image
  /** Absent for an attached image. */
  readonly vm?: ImageVm
  /** It is a copy that was made for a topic. No other topic can choose it. */
  readonly own?: boolean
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
    this.#entries.value = [...this.#entries.peek(), entry]
  }

  remove(name: string): void {
    this.#entries.value = this.#entries.peek().filter((entry) => entry.name !== name)
  }

  /** Where to keep what holds for one image alone, such as what it agrees on with a folder. */
  stateDirOf(name: string): string {
    if (name === DEFAULT_IMAGE) return this.#dataDir
    return join(this.#dataDir, IMAGE_STATE_FOLDER, digest(name))
  }

  /** Deletes what was kept for an image that is gone for good. */
  async eraseState(name: string): Promise<void> {
    if (name !== DEFAULT_IMAGE) await rm(this.stateDirOf(name), { recursive: true, force: true })
  }
}

/** Reads signals, so a `computed` around it follows the image. */
export function infoOf({ name, image, vm, own }: ImageEntry): ImageInfo {
  const status = image.status.value
  const vmState = vm?.state.value ?? 'running'
  const isUp = vmState === 'running'
  return {
    name,
    state: isUp ? status.state : vmState,
    managed: vm !== undefined,
    url: isUp && status.url !== 'none' ? status.url : undefined,
    path: vm?.path ?? status.path,
    own,
    problem: vm?.problem.value,
    status,
  }
}
