import { type ImageChoice, imageNameOf } from '../../shared/features/images/schema.ts'
import type { ChangeAuthor } from '../../shared/features/sync/schema.ts'
import { isAnswering } from '../../shared/protocol/image.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { systemClock } from '../../shared/support/clock.ts'
import { amendCard } from '../topics/card.ts'
import type { Recorder } from '../topics/channel/recorder.ts'
import { postNotice } from '../topics/notices.ts'
import { type ImageEntry, type Images, wake } from './images.ts'
import { openImage } from './index.ts'
import { sourceDirOf } from './library/source-folder.ts'
import type { Image } from './types.ts'

/** Stands for an image that the runner does not have. It never answers. */
export const NO_IMAGE = openImage({ url: undefined, clock: systemClock, report() {} })
NO_IMAGE.close()

/** The source folder for `dir`. A broken `.project` is ignored, so that it stops no evaluation. */
export function workFolderOf(dir: string): Promise<string> {
  return sourceDirOf(dir).catch(() => dir)
}

/**
 * A topic's access to the image that its card names. Any Pharo may turn up at an attached image's
 * URL, so the topic binds to the first file that it uses there, and refuses any other.
 */
export class ImageBinding {
  readonly #images: Images
  readonly #topicId: string
  readonly #recorder: Recorder
  readonly #listeners = new Set<() => void>()
  #toldOfWait = false

  constructor(images: Images, { id, recorder }: { id: string; recorder: Recorder }) {
    this.#images = images
    this.#topicId = id
    this.#recorder = recorder
  }

  /** Looked up at each use, since the topic may move and the runner's images come and go. */
  get entry(): ImageEntry {
    const name = imageNameOf(this.#recorder.head.card)
    return this.#images.find(name) ?? { name, image: NO_IMAGE }
  }

  /** Only for watching. Code is read and changed through `use` or `find`. */
  get image(): Image {
    return this.entry.image
  }

  /** Moves the topic to another image, or into or out of a copy of its own. */
  choose(choice: ImageChoice): void {
    amendCard(this.#recorder, choice)
    const { image, vm } = this.entry
    // A piece of the head cannot be removed, so an empty path stands for none.
    if (this.#recorder.head.image) {
      this.#recorder.setHead({ image: vm ? '' : (image.status.peek().path ?? '') })
    }
    for (const listener of this.#listeners) listener()
  }

  /** Calls `listener` now, and whenever `entry` may have changed. Returns what ends that. */
  follow(listener: () => void): () => void {
    this.#listeners.add(listener)
    const unsubscribe = this.#images.all.subscribe(listener)
    return () => {
      this.#listeners.delete(listener)
      unsubscribe()
    }
  }

  /** Starts the topic's image, if the runner manages it and it has stopped. */
  async wake(signal?: AbortSignal): Promise<void> {
    const { entry } = this
    const unsubscribe = entry.vm?.state.subscribe(({ phase, message }) => {
      const isWaiting = phase === 'waiting'
      if (isWaiting && message && !this.#toldOfWait) postNotice(this.#recorder, 'info', message)
      this.#toldOfWait = isWaiting
    })
    await wake(entry, signal).finally(unsubscribe)
  }

  /** Where the topic's image listens, for a client that reports by itself if nothing answers. */
  async locate(): Promise<string | undefined> {
    await this.wake()
    const { image, vm } = this.entry
    const obstacle = this.#obstacle()
    if (obstacle && obstacle.code !== 'offline') throw obstacle
    const { url } = image.status.peek()
    return vm?.state.peek().url ?? (url === 'none' ? undefined : url)
  }

  /** The topic's image, if it is the one that answers now. This binds nothing. */
  find(): Image | undefined {
    return this.#obstacle() ? undefined : this.image
  }

  /** As `find`, but with a Problem that says why the image cannot be had. */
  peek(): Image {
    const obstacle = this.#obstacle()
    if (obstacle) throw obstacle
    return this.image
  }

  /** As `peek`, but woken and checked. What is changed through it counts as the topic's work. */
  async use(): Promise<Image> {
    await this.wake()
    const { path } = await this.image.refresh()
    this.peek()
    if (path && !this.#recorder.head.image) this.#recorder.setHead({ image: path })
    return this.image.as(this.authorIn(await workFolderOf(this.#recorder.head.card?.dir ?? '')))
  }

  /** The topic as the author of changes that are meant for a source folder. */
  authorIn(folder: string): ChangeAuthor {
    const title = this.#recorder.head.card?.title ?? ''
    return { kind: 'topic', id: this.#topicId, title, folder }
  }

  async rebind(): Promise<void> {
    await this.wake()
    const { path } = await this.image.refresh()
    if (!path) throw new Problem('offline', 'No image says which file it is. Start Pharo first.')
    this.#recorder.setHead({ image: path })
  }

  #obstacle(): Problem | undefined {
    const { name, image, vm, own: isOwn } = this.entry
    const status = image.status.peek()
    const own = this.#recorder.head.image
    if (image === NO_IMAGE && isOwn) {
      return new Problem('offline', "This topic's own image has not been made yet. Send a prompt.")
    }
    if (image === NO_IMAGE) {
      const remedy =
        'Add it with `pharo-relay image add`, or choose another with `pharo-relay topic image`.'
      return new Problem('notFound', `This topic's image, ${name}, is not on its runner. ${remedy}`)
    }
    const { phase = 'running', message } = vm?.state.peek() ?? {}
    if (phase !== 'running') {
      return new Problem('offline', message ?? `This topic's image is ${phase}.`)
    }
    if (status.state === 'frozen') {
      return new Problem(
        'offline',
        'The image is not answering. Look for a busy loop or an open debugger.',
      )
    }
    if (!isAnswering(status)) {
      return new Problem(
        'offline',
        `No image answers at ${status.url}. Start Pharo with its interop server.`,
      )
    }
    if (isOwn || !own || !status.path || own === status.path) return undefined
    const remedy = 'Start that one, or move the topic with `pharo-relay topic rebind`.'
    return new Problem(
      'conflict',
      `This topic belongs to the image ${own}, not ${status.path}. ${remedy}`,
    )
  }
}
