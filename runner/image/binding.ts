import type { ChangeAuthor } from '../../shared/features/sync/schema.ts'
import { isAnswering } from '../../shared/protocol/image.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import type { Recorder } from '../topics/channel/recorder.ts'
import { sourceDirOf } from './library/source-folder.ts'
import type { Image } from './types.ts'

/** The source folder for `dir`. A broken `.project` is ignored, so that it stops no evaluation. */
export function workFolderOf(dir: string): Promise<string> {
  return sourceDirOf(dir).catch(() => dir)
}

/**
 * A topic's access to the image. It binds to the first image that it uses, and refuses any other.
 */
export class ImageBinding {
  /** Only for watching. Code is read and changed through `use` or `find`. */
  readonly image: Image
  readonly #topicId: string
  readonly #recorder: Recorder

  constructor(image: Image, { id, recorder }: { id: string; recorder: Recorder }) {
    this.image = image
    this.#topicId = id
    this.#recorder = recorder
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

  /** As `peek`, but freshly checked. What is changed through it counts as the topic's work. */
  async use(): Promise<Image> {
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
    const { path } = await this.image.refresh()
    if (!path) throw new Problem('offline', 'No image says which file it is. Start Pharo first.')
    this.#recorder.setHead({ image: path })
  }

  #obstacle(): Problem | undefined {
    const status = this.image.status.peek()
    const own = this.#recorder.head.image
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
    if (!own || !status.path || own === status.path) return undefined
    const remedy = 'Start that one, or move the topic with `pharo-relay topic rebind`.'
    return new Problem(
      'conflict',
      `This topic belongs to the image ${own}, not ${status.path}. ${remedy}`,
    )
  }
}
