import { computed, type ReadonlySignal, signal } from '@preact/signals-core'
import { newId } from '../../../shared/crypto/secrets.ts'
import { isAnswering } from '../../../shared/protocol/image.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import { Serial } from '../../../shared/support/serial.ts'
import type { Image, ImageChange } from '../../image/types.ts'
import { postNotice } from '../../topics/notices.ts'
import { FolderWatcher } from './folder-watcher.ts'
import type { TopicSync } from './topic-sync.ts'
import { pairOf, WatchStates } from './watch-state.ts'
import { watchingAmong } from './watched-topic.ts'

/** Keeps one `Watcher` for each image. */
export class Watchers {
  readonly #states: WatchStates
  readonly #byImage = new WeakMap<Image, Watcher>()

  constructor(dataDir: string) {
    this.#states = new WatchStates(dataDir)
  }

  of(image: Image): Watcher {
    const watcher = this.#byImage.get(image) ?? new Watcher(this.#states)
    this.#byImage.set(image, watcher)
    return watcher
  }
}

/** Follows one image for all of its topics, and keeps one `FolderWatcher` for each source folder. */
export class Watcher {
  readonly #states: WatchStates
  readonly #topics = new Set<TopicSync>()
  readonly #folders = new Map<string, FolderWatcher>()
  readonly #warned = new WeakSet<TopicSync>()
  readonly #groupings = new Serial()
  readonly #changes = signal(0)
  readonly #instance = newId()
  #nextGrouping: Promise<void> | undefined
  #unsubscribe: (() => void)[] = []

  /** Changes whenever the image, or a folder's "Always export", may have changed. */
  readonly revision: ReadonlySignal<string> = computed(
    () => `${this.#instance}:${this.#changes.value}:${this.#states.switches.value}`,
  )

  constructor(states: WatchStates) {
    this.#states = states
  }

  add(parts: TopicSync): void {
    this.#topics.add(parts)
    if (this.#topics.size === 1) this.#subscribe(parts.binding.image)
  }

  remove(parts: TopicSync): void {
    this.#topics.delete(parts)
    for (const folder of this.#folders.values()) {
      folder.setTopics(folder.topics.filter((each) => each !== parts))
    }
    if (this.#topics.size > 0) return
    for (const unsubscribe of this.#unsubscribe.splice(0)) unsubscribe()
  }

  /** The watcher of the topic's source folder. Undefined if that folder cannot be used. */
  async folderOf(parts: TopicSync): Promise<FolderWatcher | undefined> {
    await this.#regroup()
    return [...this.#folders.values()].find(({ topics }) => topics.includes(parts))
  }

  async alwaysExports(parts: TopicSync): Promise<boolean> {
    const pair = pairOf(parts, await this.#srcDirOf(parts))
    return (await this.#states.read(pair)).alwaysExport
  }

  async setAlwaysExport(parts: TopicSync, alwaysExport: boolean): Promise<void> {
    const pair = pairOf(parts, await this.#srcDirOf(parts))
    await this.#states.update(pair, () => ({ alwaysExport }))
  }

  /** Grouping migrates every topic's flag of 0.1.0, so that none can turn the setting on later. */
  async #srcDirOf({ folder }: TopicSync): Promise<string> {
    await this.#regroup()
    return (await folder()).srcDir
  }

  #subscribe(image: Image): void {
    this.#unsubscribe = [
      image.onChange((change) => void this.#onImageChange(change)),
      image.status.subscribe(
        (status) => isAnswering(status) && void this.#onImageChange({ by: 'unknown' }),
      ),
    ]
  }

  async #onImageChange(change: ImageChange): Promise<void> {
    this.#changes.value = this.#changes.peek() + 1
    await this.#regroup()
    for (const folder of this.#folders.values()) folder.onImageChange(change)
  }

  /** Folders are found afresh, since `.project` can change. Callers share a pass that has not begun. */
  #regroup(): Promise<void> {
    this.#nextGrouping ??= this.#groupings.run(async () => {
      this.#nextGrouping = undefined
      const groups = await this.#groupByFolder()
      for (const srcDir of new Set([...this.#folders.keys(), ...groups.keys()])) {
        const topics = (groups.get(srcDir) ?? []).filter((each) => this.#topics.has(each))
        const folder = this.#folders.get(srcDir) ?? this.#watch(srcDir)
        folder.setTopics(topics)
        if (topics.length > 0) this.#folders.set(srcDir, folder)
        else this.#folders.delete(srcDir)
      }
    })
    return this.#nextGrouping
  }

  async #groupByFolder(): Promise<Map<string, TopicSync[]>> {
    const srcDirs = new Map<string, string>()
    const groups = new Map<string, TopicSync[]>()
    for (const parts of this.#topics) {
      try {
        const { dir } = parts.topic.card()
        const srcDir = srcDirs.get(dir) ?? (await parts.folder()).srcDir
        srcDirs.set(dir, srcDir)
        await this.#states.migrate(parts, srcDir)
        groups.set(srcDir, [...(groups.get(srcDir) ?? []), parts])
        this.#warned.delete(parts)
      } catch (error) {
        this.#warnOfFolder(parts, error)
      }
    }
    return groups
  }

  #watch(srcDir: string): FolderWatcher {
    const isShared = (name: string): boolean =>
      [...this.#folders].some(([other, folder]) => other !== srcDir && folder.syncs(name))
    return new FolderWatcher(srcDir, this.#states, isShared)
  }

  /** A topic without a usable folder is not watched, and says so once. */
  #warnOfFolder(parts: TopicSync, error: unknown): void {
    if (this.#warned.has(parts) || watchingAmong([parts]).length === 0) return
    this.#warned.add(parts)
    postNotice(parts.topic.recorder, 'warning', messageOf(error))
  }
}
